#include "kiln/v1/workers.grpc.pb.h"
#include "service/daemon/admission.h"
#include "service/daemon/services.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

// This is well within the time after which a silent worker counts as absent.
constexpr std::chrono::seconds kClaimWait{2};

struct ClaimCall {
  void Finish(const absl::Status& status) {
    is_finished = true;
    reactor->Finish(ToGrpc(status));
  }

  grpc::CallbackServerContext* context;
  grpc::ServerUnaryReactor* reactor;
  const v1::Worker* worker;
  v1::ClaimTaskResponse* response;
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::now() + kClaimWait;
  // The name of the caller's token, once it has been admitted.
  std::optional<absl::StatusOr<std::string>> holder;
  bool is_finished = false;
};

class WorkersService final
    : public GatedService<v1::Workers::WithCallbackMethod_ClaimTask<v1::Workers::Service>, v1::ROLE_WORKER> {
 public:
  using GatedService::GatedService;

  grpc::ServerUnaryReactor* ClaimTask(grpc::CallbackServerContext* context,
                                      const v1::ClaimTaskRequest* request,
                                      v1::ClaimTaskResponse* response) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    claims_.Add({context, reactor, &request->worker(), response});
    return reactor;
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

  void ServeClaims(std::list<ClaimCall>& calls) const {
    std::vector<Queue::Claimant> claimants;
    for (ClaimCall& call : calls) {
      // Admission may wait for the store, which gRPC's own threads must not do.
      if (!call.holder) call.holder = AdmitWorker(*call.context, *call.worker);
      if (const absl::Status status =
              call.context->IsCancelled() ? absl::CancelledError() : call.holder->status();
          !status.ok()) {
        call.Finish(status);
        continue;
      }
      const auto answer = [&call](absl::StatusOr<v1::ClaimTaskResponse> response) {
        call.Finish(MoveInto(call.response, std::move(response)));
      };
      claimants.push_back(
          {call.worker, **call.holder, answer, [&call] { return call.context->IsCancelled(); }});
    }
    parts_.queue.Claim(claimants);
    for (ClaimCall& call : calls) {
      if (!call.is_finished && std::chrono::steady_clock::now() >= call.deadline)
        call.Finish(absl::OkStatus());
    }
    std::erase_if(calls, std::mem_fn(&ClaimCall::is_finished));
  }

  LongPollQueue<ClaimCall> claims_{parts_.queue.new_work(), /*rest=*/0,
                                   [this](std::list<ClaimCall>& calls) { ServeClaims(calls); }};
};

}  // namespace

std::unique_ptr<grpc::Service> NewWorkersService(const DaemonParts& parts) {
  return std::make_unique<WorkersService>(parts);
}

}  // namespace kiln
