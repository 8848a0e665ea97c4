#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/kit/handover.h"
#include "jobs/survey/steps.h"

namespace kiln::survey {
namespace {

// Adds the remarks to the job's stats, and returns how many are errors.
int64_t CountRemarks(const Remarks& remarks, Context& context) {
  for (const Task::Remark& remark : remarks) context.Count(remark.is_error() ? "errors" : "warnings", 1);
  return std::ranges::count_if(remarks, &Task::Remark::is_error);
}

absl::Status WritePage(const Task::Page& page, const InputTree& inputs, Context& context,
                       OutputTree& outputs) {
  for (const char* stat : {"models", "surfaces", "errors", "warnings"}) context.Count(stat, 0);
  int64_t errors = 0;
  std::vector<Task::Findings> findings(page.looks());
  for (int look = 0; look < page.looks(); ++look) {
    const auto bytes = inputs.Read(JoinPath(std::to_string(look), kFindingsFile), context.problems());
    if (!bytes || !findings[look].ParseFromString(*bytes))
      return absl::InternalError("a look's findings are damaged");
    errors += CountRemarks(findings[look].remarks(), context);
  }
  for (const Task::Page::Pack& pack : page.packs()) errors += CountRemarks(pack.remarks(), context);
  for (const Task::Page::Row& row : page.rows()) {
    errors += CountRemarks(row.remarks(), context);
    const bool is_surface =
        std::ranges::count(std::array{"terrain", "steep", "material", "solid", "moon"}, row.kind()) > 0;
    context.Count(is_surface ? "surfaces" : "models", 1);
  }
  if (errors > 0) {
    context.problems().Warning(
        "surveyed-errors", {},
        fmt::format("the page lists {}; sort it by problems to see where", CountOf(errors, "error")));
  }
  return outputs.Write("index.html", PageOf(page, findings));
}

absl::Status RunTask(const Task& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  if (task.has_page()) return WritePage(task.page(), inputs, context, outputs);
  KILN_ASSIGN_OR_RETURN(const Task::Findings findings, TakeLook(task.look(), inputs, context, outputs));
  return outputs.Write(JoinPath(kHandoverFolder, kFindingsFile), findings.SerializeAsString());
}

}  // namespace

void AddRemarks(std::span<const Problem> problems, std::string_view folder, Remarks& remarks) {
  for (const auto& [severity, code, place, message] : problems) {
    Task::Remark& remark = *remarks.Add();
    remark.set_is_error(severity == Severity::kError);
    remark.set_text(fmt::format("{}{}{}: {} [{}]", PathBelow(folder, place.file).value_or(place.file),
                                place.where.empty() ? "" : ", ", place.where, message, code));
  }
}

std::unique_ptr<JobRunner> NewRunner() { return RunnerOf(PlanSurvey, RunTask); }

}  // namespace kiln::survey
