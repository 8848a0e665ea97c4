#include "kiln/v1/workers.grpc.pb.h"
#include "service/daemon/services.h"
#include "service/grpc_status.h"

namespace kiln {
namespace {

// Well within the time after which the roster forgets a worker.
constexpr std::chrono::seconds kClaimWait{2};

class WorkersService final : public v1::Workers::WithCallbackMethod_ClaimTask<v1::Workers::Service> {
 public:
  explicit WorkersService(const DaemonParts& parts) : parts_(parts) {}

  grpc::ServerUnaryReactor* ClaimTask(grpc::CallbackServerContext* context,
                                      const v1::ClaimTaskRequest* request,
                                      v1::ClaimTaskResponse* response) override {
    grpc::ServerUnaryReactor* call = context->DefaultReactor();
    const auto deadline = std::chrono::steady_clock::now() + kClaimWait;
    parts_.roster.Note(request->worker());
    parts_.waiting_room.Add([this, context, request, response, call, deadline] {
      const grpc::Status status = context->IsCancelled()
                                      ? grpc::Status::CANCELLED
                                      : Reply(parts_.queue.Claim(request->worker()), response);
      if (status.ok() && !response->has_assignment() && std::chrono::steady_clock::now() < deadline) {
        return false;
      }
      call->Finish(status);
      return true;
    });
    return call;
  }

  grpc::Status RenewLease(grpc::ServerContext*, const v1::RenewLeaseRequest* request,
                          v1::RenewLeaseResponse*) override {
    if (request->has_worker()) parts_.roster.Note(request->worker());
    return ToGrpc(parts_.queue.Renew(*request));
  }

  grpc::Status FinishTask(grpc::ServerContext*, const v1::FinishTaskRequest* request,
                          v1::FinishTaskResponse*) override {
    const absl::Status uploaded = parts_.CheckUploaded(request->result().files());
    return ToGrpc(uploaded.ok() ? parts_.queue.Finish(*request) : uploaded);
  }

 private:
  const DaemonParts& parts_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewWorkersService(const DaemonParts& parts) {
  return std::make_unique<WorkersService>(parts);
}

}  // namespace kiln
