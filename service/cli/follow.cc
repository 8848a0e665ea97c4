#include "service/cli/follow.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <optional>

#include "service/cli/batch_link.h"
#include "service/cli/command_line.h"
#include "service/cli/progress.h"
#include "service/cli/report.h"
#include "service/messages.h"
#include "service/process/console.h"
#include "service/process/interrupts.h"

namespace kiln {
namespace {

int ExitStatusOf(const v1::Job& job) {
  if (job.state() == v1::JOB_STATE_SUCCEEDED) return kExitDone;
  return job.state() == v1::JOB_STATE_FAILED && !job.faulted() ? kExitRefused : kExitFailed;
}

// Keeps only the files that were delivered, and names each by its path from the main output folder.
void NameAsDelivered(const Destination& destination, v1::ListResultsResponse& results) {
  google::protobuf::RepeatedPtrField<v1::File> files;
  files.Swap(results.mutable_files());
  std::error_code error;
  const Path folder = std::filesystem::absolute(destination.MainFolder(), error).lexically_normal();
  for (const v1::File& file : files) {
    if (const auto location = destination.Locate(file.path())) {
      results.add_files()->set_path(Printable(std::filesystem::absolute(location->path(), error)
                                                  .lexically_normal()
                                                  .lexically_relative(folder)
                                                  .native()));
    }
  }
}

std::string DescribeFiles(const v1::ListResultsResponse& results, const Path& folder) {
  if (results.files_size() == 1)
    return Printable((folder / results.files(0).path()).lexically_normal().native());
  const auto is_outside = [](const v1::File& file) { return file.path().starts_with("../"); };
  const auto outside = std::ranges::count_if(results.files(), is_outside);
  return fmt::format("{} in {}{}", CountOf(results.files_size() - outside, "file"),
                     Printable(folder.native()),
                     outside > 0 ? fmt::format(", and {} elsewhere", outside) : "");
}

class Follower {
 public:
  Follower(Backend& backend, const std::string& id, const FollowOptions& options)
      : backend_(backend), id_(id), options_(options), out_(options.destination.MainFolder()) {}

  int Run(JobResult& job_result) {
    const absl::Status status = Collect();
    progress_.Clear();
    const int exit_status = status.ok() ? Report(job_result) : ReportFailure(status, options_.as_json, id_);
    return interrupted_ ? kExitInterrupted : exit_status;
  }

 private:
  absl::Status Collect() {
    const bool is_ours = options_.sources != nullptr;
    if (is_ours) WatchForInterrupts();
    KILN_ASSIGN_OR_RETURN(job_,
                          backend_.Wait(id_, [&](const v1::Job& changed) { progress_.ShowJob(changed); }));
    has_ended_ = true;
    KILN_ASSIGN_OR_RETURN(results_, ListAllResults(backend_, id_, /*with_inputs=*/!is_ours && !out_.empty()));
    if (out_.empty()) return absl::OkStatus();
    if (is_ours) return DeliverFiles(*options_.sources);
    WatchForInterrupts();
    return DeliverFiles(SourceFiles::Find(results_, options_.destination));
  }

  void WatchForInterrupts() {
    interrupts_.emplace([this] {
      interrupted_ = true;
      if (has_ended_) {
        cancels_download_ = true;
      } else {
        backend_.Cancel(id_).IgnoreError();
      }
    });
  }

  // An interruption during the download keeps all the old files. A later one still delivers all the new.
  absl::Status DeliverFiles(const SourceFiles& sources) {
    const auto on_download = [this, show = progress_.ForTransfer("downloading")](uint64_t done,
                                                                                 uint64_t total) {
      return cancels_download_ ? absl::CancelledError("it was interrupted") : show(done, total);
    };
    absl::StatusOr<internal::Delivered> delivered =
        Deliver(backend_, results_, options_.destination, sources, on_download);
    if (!delivered.ok()) {
      // Any other failure is the machine's, whatever its code.
      const bool is_refusal = absl::IsFailedPrecondition(delivered.status());
      return {is_refusal ? absl::StatusCode::kFailedPrecondition : absl::StatusCode::kInternal,
              "the files were not delivered: " + MessageOf(delivered.status())};
    }
    removed_ = delivered->removed();
    kept_files_ = !delivered->kept().empty();
    for (const std::string& path : delivered->kept()) {
      v1::Problem& problem = *results_.add_problems();
      problem.set_severity(v1::Problem::SEVERITY_WARNING);
      problem.set_code(ProblemCode("touched-up"));
      problem.set_file(Printable(path));
      problem.set_message("it has been edited, so it was kept as it is; move it away to get a new one");
    }
    delivered->set_folder(options_.destination.MainFolder());
    ReportToBatch(*delivered);
    return absl::OkStatus();
  }

  int Report(JobResult& job_result) {
    const double seconds = static_cast<double>(job_.finished_unix_ms() - job_.submitted_unix_ms()) / 1000;
    job_result = {job_.title(), NameOf(job_.state()), seconds, ProblemsOf(results_)};
    if (!options_.as_json) Print("{}", ReportOf(results_));
    FlushOutput().IgnoreError();
    PrintProblems(job_result.problems);
    if (!options_.destination.redirects.empty()) NameAsDelivered(options_.destination, results_);
    PrintNote("{}{}{}\n", Summary(job_), out_.empty() ? "" : "; " + DescribeFiles(results_, out_),
              removed_ == 0 ? "" : "; removed " + CountOf(removed_, "stale file"));
    if (options_.as_json) Print("{}", JobAsJson(job_, results_));
    const int status = ExitStatusOf(job_);
    return status == kExitDone && kept_files_ && job_.options().strict() ? kExitRefused : status;
  }

  Backend& backend_;
  const std::string& id_;
  const FollowOptions& options_;
  const std::string out_;
  ProgressDisplay progress_;
  v1::Job job_;
  v1::ListResultsResponse results_;
  int removed_ = 0;
  bool kept_files_ = false;
  std::atomic<bool> has_ended_ = false;
  std::atomic<bool> interrupted_ = false;
  std::atomic<bool> cancels_download_ = false;
  std::optional<InterruptWatcher> interrupts_;
};

}  // namespace

int FollowJob(Backend& backend, const std::string& id, const FollowOptions& options, JobResult& job_result) {
  return Follower(backend, id, options).Run(job_result);
}

}  // namespace kiln
