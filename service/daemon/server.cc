#include "service/daemon/server.h"

#include <fmt/core.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "service/grpc_status.h"

namespace kiln {

namespace {

// The other descriptors are kept for the stores, and for the HTTP port to say that this one is full.
constexpr double kGrpcDescriptorShare = 0.7;

void ConfigureConnections(grpc::ServerBuilder& builder) {
  // Otherwise clients' keepalives end in "Too many pings".
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  // Keepalives free the threads of calls from a machine that has vanished.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  // These free the descriptors of connections that say nothing, or ask nothing.
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 10'000);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, 300'000);
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  TokenFilter::BoundOpenServices(builder);
}

// Returns a function that hands a listener's connections to the server, once that has been built.
Listener::OnConnection AddAcceptor(grpc::ServerBuilder& builder,
                                   std::shared_ptr<grpc::ServerCredentials> credentials) {
  using Acceptor = grpc::experimental::ExternalConnectionAcceptor;
  const std::shared_ptr<Acceptor> acceptor = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, std::move(credentials));
  return [acceptor](Descriptor socket) {
    Acceptor::NewConnectionParameters connection;
    connection.fd = socket.Release();
    acceptor->HandleNewConnection(&connection);
  };
}

}  // namespace

GrpcServer::GrpcServer(Gate& gate) : filter_(gate) {}

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(const Address& address, Certificate* tls,
                                                              const DaemonParts& parts) {
  std::unique_ptr<GrpcServer> server(new GrpcServer(parts.gate));
  for (const Address& each :
       tls != nullptr ? std::vector<Address>{address, {"127.0.0.1", 0}} : std::vector{address}) {
    auto listener = Listener::Bind(each, kGrpcDescriptorShare);
    if (!listener.ok()) {
      return absl::UnavailableError(fmt::format("cannot listen on {}: {}; choose another with --listen",
                                                each.Text(), MessageOf(listener.status())));
    }
    server->listeners_.push_back(*std::move(listener));
  }
  // gRPC would print each failed handshake.
  gpr_set_log_function([](gpr_log_func_args*) {});
  // Both must come before the builder is made.
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  ConfigureConnections(builder);
  std::vector<Listener::OnConnection> acceptors = {AddAcceptor(builder, server->filter_.Credentials(tls))};
  if (tls != nullptr) acceptors.push_back(AddAcceptor(builder, server->filter_.Credentials(nullptr)));
  for (const auto new_service : {NewJobsService, NewBlobsService, NewWorkersService, NewAdminService}) {
    builder.RegisterService(server->services_.emplace_back(new_service(parts)).get());
  }
  server->server_ = builder.BuildAndStart();
  if (!server->server_) return absl::InternalError("gRPC's server did not start");
  for (size_t i = 0; i < acceptors.size(); ++i) server->listeners_[i]->Start(acceptors[i]);
  return server;
}

void GrpcServer::SetServing(bool is_serving) {
  server_->GetHealthCheckService()->SetServingStatus(is_serving);
}

GrpcServer::~GrpcServer() {
  listeners_.clear();
  // Calls that are waiting never end by themselves, and are cancelled at the deadline.
  if (server_) server_->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(200));
}

}  // namespace kiln
