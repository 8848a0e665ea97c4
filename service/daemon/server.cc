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

GrpcServer::GrpcServer(Address address) : address_(std::move(address)) {}

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(const Address& address,
                                                              const std::optional<TlsFiles>& tls,
                                                              const DaemonParts& parts) {
  // gRPC's own account of a taken port is a screenful, and we give a plain one.
  gpr_set_log_function([](gpr_log_func_args*) {});
  // Both must come before the builder is made.
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  // Otherwise a second daemon silently shares the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Otherwise clients' keepalives end in "Too many pings".
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  // So that calls from a machine that has vanished do not keep their threads.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);

  std::unique_ptr<GrpcServer> server(new GrpcServer(address));
  std::shared_ptr<grpc::ServerCredentials> credentials = grpc::InsecureServerCredentials();
  if (tls) {
    builder.AddListeningPort("127.0.0.1:0", credentials, &server->plain_port_);
    grpc::SslServerCredentialsOptions options;
    options.pem_key_cert_pairs = {{ReadFile(tls->key).value_or(""), ReadFile(tls->certificate).value_or("")}};
    credentials = grpc::SslServerCredentials(options);
  }
  builder.AddListeningPort(address.Text(), credentials, &server->address_.port);
  for (const auto new_service : {NewJobsService, NewBlobsService, NewWorkersService, NewAdminService}) {
    builder.RegisterService(server->services_.emplace_back(new_service(parts)).get());
  }
  server->server_ = builder.BuildAndStart();
  if (server->server_) return server;
  return absl::UnavailableError(fmt::format(
      "cannot listen on {}: the port is in use, perhaps by another daemon, or the host is not this machine; "
      "choose another with --listen",
      address.Text()));
}

GrpcServer::~GrpcServer() {
  // Calls that are waiting never end by themselves, and are cancelled at the deadline.
  if (server_) server_->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(200));
}

}  // namespace kiln
