#include "service/worker/remote_source.h"

#include <spdlog/spdlog.h>

#include "base/text.h"
#include "service/client/transfer.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

constexpr uint64_t kInputCacheBytes = uint64_t{4} << 30;

TransferProgress StopUnless(const TaskSource::IsWanted& is_wanted) {
  return [&is_wanted](uint64_t, uint64_t) {
    return is_wanted() ? absl::OkStatus() : absl::CancelledError("the task is no longer wanted");
  };
}

}  // namespace

absl::StatusOr<v1::ClaimTaskResponse> RemoteSource::Claim() {
  if (bytes_since_trim_ > kInputCacheBytes / 8) {
    bytes_since_trim_ = 0;
    cache_.Trim(kInputCacheBytes);
  }
  v1::ClaimTaskRequest request;
  *request.mutable_worker() = worker_;
  absl::StatusOr<v1::ClaimTaskResponse> claimed = daemon_.ClaimTask(request);
  if (reachable_.exchange(claimed.ok()) != claimed.ok() && !absl::IsCancelled(claimed.status())) {
    spdlog::warn(claimed.ok() ? "the daemon answers again" : MessageOf(claimed.status()) + "; still trying");
  }
  if (claimed.ok() && claimed->has_assignment()) {
    const v1::Assignment& assignment = claimed->assignment();
    spdlog::info("job {}: running {}, attempt {}", assignment.lease().job_id(), Printable(assignment.name()),
                 assignment.lease().attempt());
  }
  return claimed;
}

absl::Status RemoteSource::Renew(v1::RenewLeaseRequest request) {
  *request.mutable_worker() = worker_;
  return daemon_.RenewLease(request).status();
}

absl::Status RemoteSource::Finish(const v1::FinishTaskRequest& request) {
  return daemon_.FinishTask(request).status();
}

absl::StatusOr<std::map<std::string, Path>> RemoteSource::FetchInputs(const v1::Task& task,
                                                                      const IsWanted& is_wanted) {
  std::map<std::string, Path> locations;
  std::vector<v1::Blob> missing;
  for (const v1::File& file : task.inputs()) {
    if (!file.unavailable().empty()) continue;
    KILN_RETURN_IF_ERROR(ValidateFile(file));
    const v1::Blob& blob = file.blob();
    if (!locations.emplace(blob.sha256(), cache_.PathOf(blob.sha256())).second || cache_.Has(blob)) continue;
    missing.push_back(blob);
    bytes_since_trim_ += blob.size_bytes();
  }
  const auto keep = [&](size_t, const IncomingBlob& incoming) { return cache_.Write({&incoming, 1}); };
  KILN_RETURN_IF_ERROR(Download(daemon_, missing, keep, StopUnless(is_wanted)));
  return locations;
}

absl::Status RemoteSource::StoreOutputs(const v1::TaskResult& result, const Path& folder,
                                        const IsWanted& is_wanted) {
  std::vector<LocalBlob> outputs;
  for (const v1::File& file : result.files()) outputs.push_back({file.blob(), folder / file.blob().sha256()});
  return UploadMissing(daemon_, outputs, StopUnless(is_wanted));
}

bool RemoteSource::IsWorthWaiting(const absl::Status& status) const {
  return absl::IsUnavailable(status) || absl::IsResourceExhausted(status);
}

}  // namespace kiln
