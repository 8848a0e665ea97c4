#include "service/cli/report.h"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "service/cli/command_line.h"
#include "service/cli/progress.h"
#include "service/messages.h"
#include "service/process/console.h"

namespace kiln {

std::string ReportOf(const v1::ListResultsResponse& results) {
  return std::accumulate(results.reports().begin(), results.reports().end(), std::string());
}

std::vector<Problem> ProblemsOf(const v1::ListResultsResponse& results) {
  std::vector<Problem> problems;
  for (const v1::Problem& each : results.problems()) {
    const Severity severity =
        each.severity() == v1::Problem::SEVERITY_WARNING ? Severity::kWarning : Severity::kError;
    problems.push_back({severity, each.code(), {each.file(), each.where()}, each.message()});
  }
  return problems;
}

JsonValue ProblemAsJson(const Problem& problem) {
  return JsonValue::Object({{"severity", NameOf(problem.severity)},
                            {"code", problem.code},
                            {"file", problem.place.file},
                            {"where", problem.place.where},
                            {"message", problem.message}});
}

std::string JobAsJson(const v1::Job& job, const v1::ListResultsResponse& results) {
  JsonValue files = JsonValue::ArrayOf(results.files(), &v1::File::path);
  JsonValue problems = JsonValue::ArrayOf(ProblemsOf(results), ProblemAsJson);
  JsonValue stats = JsonValue::Object({{"tasks", job.tasks().total()},
                                       {"tasks_cached", job.tasks().cached()},
                                       {"tasks_failed", job.tasks().failed()}});
  for (const auto& [name, amount] : std::map<std::string, double>(job.stats().begin(), job.stats().end()))
    stats.Set(name, amount);
  JsonValue object = JsonValue::Object({{"id", job.id()},
                                        {"state", NameOf(job.state())},
                                        {"progress", job.progress()},
                                        {"cached", job.cached()},
                                        {"renderer", job.renderer()}});
  if (!job.url().empty()) object.Set("url", job.url());
  if (!job.waiting_for().empty()) object.Set("waiting_for", job.waiting_for());
  object.Set("files", files);
  object.Set("rebuilt", JsonValue::ArrayOf(results.rebuilt()));
  object.Set("stats", stats);
  object.Set("problems", problems);
  if (!results.reports().empty()) object.Set("report", ReportOf(results));
  return object.Text();
}

void PrintProblems(const std::vector<Problem>& problems, const std::string& folder) {
  for (const auto& [severity, code, place, message] : problems) {
    std::string line = place.file.empty() ? "" : (Path(folder) / place.file).string() + ": ";
    if (!place.where.empty()) line += place.where + ": ";
    PrintNote("{}\n",
              Printable(fmt::format("{}{}: {} [{}]", line, NameOf(severity), message, code), SIZE_MAX));
  }
}

std::string Summary(const v1::Job& job) {
  const v1::TaskCounts& tasks = job.tasks();
  std::string text = NameOf(job.state());
  if (tasks.total() > 0) {
    text += tasks.succeeded() == tasks.total()
                ? ": " + CountOf(tasks.total(), "task")
                : fmt::format(": {} of {} done", tasks.succeeded(), CountOf(tasks.total(), "task"));
  }
  if (tasks.cached() > 0) text += fmt::format(" ({} from the cache)", tasks.cached());
  if (tasks.failed() > 0) text += fmt::format(", {} failed", tasks.failed());
  if (tasks.skipped() > 0) text += fmt::format(", {} skipped", tasks.skipped());
  if (!job.waiting_for().empty()) text += ", waiting for " + job.waiting_for();
  if (!IsFinished(job.state())) return text;
  return text + ", in " +
         Duration(static_cast<double>(job.finished_unix_ms() - job.submitted_unix_ms()) / 1000);
}

int ReportFailure(const absl::Status& status, bool as_json, const std::string& job_id) {
  const bool refused = IsRefusal(status);
  if (as_json) {
    v1::Job job;
    job.set_id(job_id);
    job.set_state(v1::JOB_STATE_FAILED);
    v1::ListResultsResponse results;
    *results.add_problems() = ErrorProblem(
        refused ? ProblemCode("request-refused") : ProblemCode("service-failed"), MessageOf(status));
    Print("{}", JobAsJson(job, results));
  }
  return ReportError(status, refused ? kExitRefused : kExitFailed);
}

}  // namespace kiln
