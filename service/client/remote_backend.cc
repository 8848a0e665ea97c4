#include "base/digest.h"
#include "service/client/backend.h"
#include "service/process/machine.h"

namespace kiln {
namespace {

class RemoteBackend : public Backend {
 public:
  explicit RemoteBackend(Connection& daemon) : daemon_(daemon) {}

  absl::StatusOr<v1::Job> Submit(const Submission& submission, const TransferProgress& on_upload) override {
    // The connection repeats a call whose reply was lost, which must not make a second job.
    v1::SubmitJobRequest request = submission.request;
    request.set_idempotency_key(RandomHex(32));
    request.set_owner(UserName());
    // The first try uploads nothing, so that a refusal is quick and names its file.
    absl::StatusOr<v1::Job> job = daemon_.SubmitJob(request);
    if (!absl::IsFailedPrecondition(job.status())) return job;
    KILN_RETURN_IF_ERROR(UploadMissing(daemon_, submission.blobs, on_upload));
    return daemon_.SubmitJob(request);
  }

  absl::StatusOr<v1::Job> Wait(const std::string& id,
                               const std::function<void(const v1::Job&)>& on_change) override {
    return daemon_.WatchJob(id, on_change);
  }

  absl::StatusOr<v1::Job> Cancel(const std::string& id) override { return daemon_.CancelJob(id); }

  absl::StatusOr<v1::ListResultsResponse> ListResults(const v1::ListResultsRequest& request) override {
    return daemon_.ListResults(request);
  }

  absl::Status Fetch(std::span<const v1::Blob> blobs, const BlobConsumer& consume,
                     const TransferProgress& on_download) override {
    return Download(daemon_, blobs, consume, on_download);
  }

 private:
  Connection& daemon_;
};

}  // namespace

std::unique_ptr<Backend> NewRemoteBackend(Connection& daemon) {
  return std::make_unique<RemoteBackend>(daemon);
}

}  // namespace kiln
