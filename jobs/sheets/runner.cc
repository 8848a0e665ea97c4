#include "jobs/kit/sheet_index_task.h"
#include "jobs/sheets/steps.h"

namespace kiln::sheets {
namespace {

class SheetsRunner : public TypedRunner<v1::SheetsJob, v1::SheetsTask> {
 public:
  absl::Status Plan(const v1::SheetsJob& job, const InputTree& inputs, Context& context,
                    v1::Plan& plan) override {
    return PlanSheets(job, inputs, context, plan);
  }

  absl::Status Run(const v1::SheetsTask& task, const InputTree& inputs, Context& context,
                   OutputTree& outputs) override {
    if (task.sources().empty()) return WriteSheetIndex(inputs, context, outputs);
    return PackSheets(task, inputs, context, [&](const std::string& name, const Sheet& sheet) {
      return WriteSheet(name, sheet, context, outputs);
    });
  }

  std::vector<Validator> Validators() const override { return sheets::Validators(); }
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<SheetsRunner>(); }

}  // namespace kiln::sheets
