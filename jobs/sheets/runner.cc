#include "jobs/kit/sheet_index_task.h"
#include "jobs/sheets/steps.h"

namespace kiln::sheets {
namespace {

absl::Status RunTask(const v1::SheetsTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  if (task.sources().empty()) return WriteSheetIndex(inputs, context, outputs);
  return PackSheets(task, inputs, context, [&](const std::string& name, const Sheet& sheet) {
    return WriteSheet(name, sheet, context, outputs);
  });
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return RunnerOf(PlanSheets, RunTask, {.validators = Validators()}); }

}  // namespace kiln::sheets
