#include <fmt/core.h>

#include "kiln/v1/admin.grpc.pb.h"
#include "service/daemon/admission.h"
#include "service/daemon/services.h"
#include "service/messages.h"
#include "service/process/log.h"
#include "service/store/tokens.h"

namespace kiln {
namespace {

using grpc::ServerContext;

class AdminService final : public GatedService<v1::Admin::Service, v1::ROLE_ADMIN> {
 public:
  using GatedService::GatedService;

  grpc::Status CreateToken(ServerContext* context, const v1::CreateTokenRequest* request,
                           v1::CreateTokenResponse* response) override {
    return Act(context, response,
               fmt::format("created the {} token {}", NameOf(request->role()), request->name()),
               [&] { return kiln::CreateToken(parts_.store, *request); });
  }

  grpc::Status ListTokens(ServerContext* context, const v1::ListTokensRequest*,
                          v1::ListTokensResponse* response) override {
    return Act(context, response, "", [&] { return kiln::ListTokens(parts_.store); });
  }

  grpc::Status RevokeToken(ServerContext* context, const v1::RevokeTokenRequest* request,
                           v1::RevokeTokenResponse* response) override {
    return Act(context, response, "revoked the token " + request->name(),
               [&] { return kiln::RevokeToken(parts_.store, request->name()); });
  }

  grpc::Status DrainWorkers(ServerContext* context, const v1::DrainWorkersRequest* request,
                            v1::DrainWorkersResponse* response) override {
    return Act(context, response, "drained " + request->worker(),
               [&] { return parts_.queue.Drain(*request); });
  }

  grpc::Status PurgeCache(ServerContext* context, const v1::PurgeCacheRequest* request,
                          v1::PurgeCacheResponse* response) override {
    return Act(context, response,
               request->dry_run() ? "" : "purged the cache of " + request->ShortDebugString(),
               [&] { return parts_.queue.Purge(*request); });
  }

 private:
  // Answers an admin's call with `work`. If it succeeds and `action` is not empty, it logs who did that.
  template <typename Response, typename Work>
  grpc::Status Act(ServerContext* context, Response* response, const std::string& action, Work work) {
    return Answer(context, response, [&](const Caller& caller) {
      auto result = work();
      if (result.ok() && !action.empty()) {
        Log(LogLevel::kInfo, fmt::format("{} {}", caller.name.empty() ? "a caller" : caller.name, action),
            {{"caller", caller.name}});
      }
      return result;
    });
  }
};

}  // namespace

std::unique_ptr<grpc::Service> NewAdminService(const DaemonParts& parts) {
  return std::make_unique<AdminService>(parts);
}

}  // namespace kiln
