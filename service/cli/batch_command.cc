// `kiln run`: reads a batch file, runs its jobs and reports on them.
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "formats/limits.h"
#include "service/cli/batch_report.h"
#include "service/cli/commands.h"
#include "service/cli/job_flags.h"
#include "service/cli/report.h"
#include "service/process/console.h"
#include "service/process/interrupts.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// A local job uses every core, so they run one at a time. Jobs on a farm mostly wait, so many can run.
constexpr int kRemoteJobsAtOnce = 16;

class BatchLauncher {
 public:
  std::vector<Flag> Flags() {
    std::vector<Flag> flags = {
        {"BATCH", "", "A JSON file that lists the jobs", &file_},
        {"--parallel", "N", "Jobs at once (default 1, or 16 with a daemon)", &parallel_}};
    common_.AddTo(flags);
    return flags;
  }

  int Run() {
    absl::Status usage = common_.Check();
    usage.Update(RequireRange("--parallel", parallel_.value_or(1), 1, 256));
    if (!usage.ok()) return ReportError(usage, kExitUsage);
    folder_ = Path(file_).parent_path();
    Read();
    PrintProblems(problems_.list(), folder_);
    if (problems_.has_errors()) return Report({}, kExitRefused);
    if (common_.detach &&
        std::ranges::any_of(jobs_, [](const BatchJob& job) { return !job.after.empty(); })) {
      return ReportUsage(
          "this batch's jobs feed each other through this machine's files, so it cannot be detached");
    }
    const BatchSettings settings = Settings();
    std::error_code error;
    const Path working_folder = fs::current_path(error);
    if (!folder_.empty() && chdir(folder_.c_str()) != 0)
      return ReportError(FileError(errno, "enter", folder_), kExitFailed);
    std::stop_source stop;
    const InterruptWatcher interrupts([&] { stop.request_stop(); });
    const absl::StatusOr<std::vector<BatchRun>> runs = RunBatch(jobs_, settings, stop.get_token());
    fs::current_path(working_folder, error);
    if (!runs.ok()) return ReportFailure(runs.status(), common_.as_json);
    PrintNote("{}\n", BatchSummary(*runs));
    int status = kExitDone;
    // A job's command line comes from the batch file, so its wrong usage counts as refused input.
    for (const BatchRun& run : *runs)
      status = std::max(status, run.exit_status == kExitUsage ? kExitRefused : run.exit_status);
    return Report(*runs, stop.stop_requested() ? kExitInterrupted : status);
  }

 private:
  void Read() {
    const Place place{Path(file_).filename()};
    if (std::error_code error;
        !fs::is_regular_file(file_, error) || fs::file_size(file_, error) > limits::kInputFileBytes) {
      return problems_.Error("missing-file", place, "there is no batch file here; check the path");
    }
    const absl::StatusOr<std::string> text = ReadFile(file_);
    if (!text.ok()) return problems_.Error("unreadable-file", place, MessageOf(text.status()));
    if (const auto json = JsonDocument::Parse(*text, place.file, problems_))
      jobs_ = ReadBatch(json->root(), AllKinds());
    if (common_.options().strict() && !problems_.has_errors() && !problems_.list().empty()) {
      problems_.Error("strict", place, "--strict does not allow warnings; mend them, or run without it");
    }
  }

  // Paths are made absolute, because the jobs run in the batch file's folder.
  BatchSettings Settings() const {
    BatchSettings settings{.environment = common_.daemon.Environment(),
                           .at_once = parallel_.value_or(common_.daemon.is_named() ? kRemoteJobsAtOnce : 1)};
    auto& flags = settings.shared_flags;
    std::error_code error;
    // Jobs wait out the daemon's limits, since a batch may well fill the queue by itself.
    flags = {{"--patient"},
             {"--root", fs::current_path(error)},
             {"--cache-size", std::to_string(common_.cache_mib)}};
    for (const std::string& root : common_.roots()) flags.push_back({"--root", fs::absolute(root, error)});
    if (!common_.cache_folder.empty())
      flags.push_back({"--cache-dir", fs::absolute(common_.cache_folder, error)});
    if (common_.detach) flags.push_back({"--detach"});
    for (const OptionField& option : OptionsOf(common_.options())) {
      for (const std::string& text : option.Texts(common_.options()))
        flags.push_back(option.is_switch() ? std::vector{option.flag()} : std::vector{option.flag(), text});
    }
    settings.on_line = [](const BatchRun& run, const std::string& line) {
      PrintNote("[{}] {}\n", Printable(run.name), line);
    };
    settings.on_end = [this](const BatchRun& run) { PrintRun(run, folder_, common_.as_json); };
    return settings;
  }

  int Report(const std::vector<BatchRun>& runs, int status) const {
    if (common_.as_json) Print("{}", BatchAsJson(jobs_, runs, problems_, folder_));
    return common_.reports.Write("run", JobResultsOf(jobs_, runs, problems_, folder_), common_.as_json,
                                 status);
  }

  JobFlags common_;
  std::string file_;
  std::optional<int> parallel_;
  std::string folder_;
  std::vector<BatchJob> jobs_;
  Problems problems_;
};

}  // namespace

Command BatchCommand() {
  const auto launcher = std::make_shared<BatchLauncher>();
  return {"run", "Run a batch of jobs that feed each other", "kiln run batch.json", launcher->Flags(),
          [launcher] { return launcher->Run(); }};
}

}  // namespace kiln
