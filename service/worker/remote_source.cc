#include "service/worker/remote_source.h"

#include <fmt/core.h>

#include "service/client/transfer.h"
#include "service/process/log.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

TransferProgress StopUnless(const TaskSource::IsWanted& is_wanted) {
  return [&is_wanted](uint64_t, uint64_t) {
    return is_wanted() ? absl::OkStatus() : absl::CancelledError("the task is no longer wanted");
  };
}

}  // namespace

void RemoteSource::BeginTask(const v1::Assignment& assignment) {
  Log(LogLevel::kInfo, fmt::format("running {}, attempt {}", assignment.name(), assignment.lease().attempt()),
      {{"job", assignment.lease().job_id()}, {"worker", worker_.name()}});
  const std::lock_guard lock(mutex_);
  std::set<std::string>& inputs = busy_slots_[std::this_thread::get_id()];
  for (const v1::File& file : assignment.task().inputs()) inputs.insert(file.blob().sha256());
}

void RemoteSource::EndTask() {
  const std::lock_guard lock(mutex_);
  if (busy_slots_.erase(std::this_thread::get_id()) > 0) idle_since_ = Clock::now();
  if (bytes_since_trim_ <= cache_bytes_ / 8) return;
  TrimCache(cache_bytes_ - cache_bytes_ / 8);
}

void RemoteSource::FreeSpace() {
  const std::lock_guard lock(mutex_);
  TrimCache(0);
}

void RemoteSource::TrimCache(uint64_t max_bytes) {
  bytes_since_trim_ = 0;
  std::set<std::string> in_use;
  for (const auto& [slot, inputs] : busy_slots_) in_use.insert(inputs.begin(), inputs.end());
  cache_.Trim(max_bytes, in_use);
}

RemoteSource::Clock::duration RemoteSource::IdleTime() const {
  const std::lock_guard lock(mutex_);
  return busy_slots_.empty() ? Clock::now() - idle_since_ : Clock::duration();
}

void RemoteSource::NoteAnswer(const absl::Status& status) {
  if (status.ok()) has_joined_ = true;
  if (absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status)) return shutdown_.Fail(status);
  if (absl::IsCancelled(status) || absl::IsAborted(status) || reachable_.exchange(status.ok()) == status.ok())
    return;
  Log(LogLevel::kWarning,
      status.ok() ? "a daemon answers again, at " + daemon_.address() : MessageOf(status) + "; still trying");
}

absl::StatusOr<v1::ClaimTaskResponse> RemoteSource::Claim() {
  last_call_ = Clock::now();
  EndTask();
  v1::ClaimTaskRequest request;
  *request.mutable_worker() = worker_;
  // Draining does not cut the call short, as its answer may hold a task.
  absl::StatusOr<v1::ClaimTaskResponse> claimed = daemon_.ClaimTask(request, shutdown_.stopping());
  NoteAnswer(claimed.status());
  if (claimed.ok() && claimed->drain()) shutdown_.Drain("it was drained");
  if (claimed.ok() && claimed->has_assignment()) BeginTask(claimed->assignment());
  return claimed;
}

absl::StatusOr<v1::RenewLeaseResponse> RemoteSource::Renew(v1::RenewLeaseRequest request) {
  last_call_ = Clock::now();
  *request.mutable_worker() = worker_;
  absl::StatusOr<v1::RenewLeaseResponse> renewed = daemon_.RenewLease(request);
  NoteAnswer(renewed.status());
  if (renewed.ok() && renewed->stop()) shutdown_.Stop("it was drained");
  return renewed;
}

absl::Status RemoteSource::Finish(const v1::FinishTaskRequest& request) {
  const v1::TaskResult& result = request.result();
  if (result.outcome() == v1::TaskResult::OUTCOME_FAULT && !result.problems().empty()) {
    Log(LogLevel::kWarning, result.problems(0).message(),
        {{"job", request.lease().job_id()}, {"worker", worker_.name()}});
  }
  return daemon_.FinishTask(request).status();
}

absl::StatusOr<InputLocations> RemoteSource::FetchInputs(const v1::Task& task, const IsWanted& is_wanted) {
  InputLocations locations;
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

}  // namespace kiln
