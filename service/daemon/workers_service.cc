#include "kiln/v1/workers.grpc.pb.h"
#include "service/daemon/admission.h"
#include "service/daemon/services.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

// This is well within the time after which a silent worker counts as absent.
constexpr std::chrono::seconds kClaimWait{2};

class WorkersService final
    : public GatedService<v1::Workers::WithCallbackMethod_ClaimTask<v1::Workers::Service>, v1::ROLE_WORKER> {
 public:
  using GatedService::GatedService;

  grpc::ServerUnaryReactor* ClaimTask(grpc::CallbackServerContext* context,
                                      const v1::ClaimTaskRequest* request,
                                      v1::ClaimTaskResponse* response) override {
    grpc::ServerUnaryReactor* call = context->DefaultReactor();
    const auto deadline = std::chrono::steady_clock::now() + kClaimWait;
    parts_.claims.Add(
        [this, context, request, response, call, deadline,
         holder = std::optional<absl::StatusOr<std::string>>()](Queue::LaneSnapshot& snapshot) mutable {
          // Admission may wait for the store, which gRPC's own threads must not do.
          if (!holder) holder = AdmitWorker(*context, request->worker());
          absl::Status status = context->IsCancelled() ? absl::CancelledError() : holder->status();
          if (status.ok())
            status = MoveInto(response, parts_.queue.Claim(request->worker(), snapshot, **holder));
          if (status.ok() && !response->has_assignment() && !response->drain() &&
              std::chrono::steady_clock::now() < deadline)
            return false;
          call->Finish(ToGrpc(status));
          return true;
        });
    return call;
  }

  grpc::Status RenewLease(grpc::ServerContext* context, const v1::RenewLeaseRequest* request,
                          v1::RenewLeaseResponse* response) override {
    return Answer(context, response, [&](const Caller&) -> absl::StatusOr<v1::RenewLeaseResponse> {
      KILN_RETURN_IF_ERROR(ValidateWorker(request->worker()));
      return parts_.queue.Renew(*request);
    });
  }

  grpc::Status FinishTask(grpc::ServerContext* context, const v1::FinishTaskRequest* request,
                          v1::FinishTaskResponse* response) override {
    return Answer(context, response, [&](const Caller&) { return parts_.queue.Finish(*request); });
  }

 private:
  // Checks the caller and its description, and returns its token's name.
  absl::StatusOr<std::string> AdmitWorker(grpc::ServerContextBase& context, const v1::Worker& worker) const {
    KILN_ASSIGN_OR_RETURN(const Caller caller, Admit(parts_.gate, context, v1::ROLE_WORKER));
    KILN_RETURN_IF_ERROR(ValidateWorker(worker));
    return caller.name;
  }
};

}  // namespace

std::unique_ptr<grpc::Service> NewWorkersService(const DaemonParts& parts) {
  return std::make_unique<WorkersService>(parts);
}

}  // namespace kiln
