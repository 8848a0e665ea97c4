#include "service/daemon/token_filter.h"

#include <grpc/grpc.h>
#include <grpc/grpc_security.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/server_interceptor.h>

#include <atomic>
#include <mutex>
#include <span>

namespace kiln {
namespace {

// The limit for all of gRPC's buffers together. Past it, calls are cancelled.
constexpr size_t kMostBufferedBytes = size_t{512} << 20;
// Each reflection call occupies a thread.
constexpr int kMostReflectionCalls = 32;
constexpr int kMostCallsPerConnection = 1024;

std::string_view TextOf(const grpc_slice& slice) {
  return {reinterpret_cast<const char*>(GRPC_SLICE_START_PTR(slice)), GRPC_SLICE_LENGTH(slice)};
}

void ProcessMetadata(void* filter, grpc_auth_context* /*context*/, const grpc_metadata* metadata,
                     size_t count, grpc_process_auth_metadata_done_cb done, void* call) {
  std::string_view method;
  std::string_view authorization;
  for (const grpc_metadata& entry : std::span(metadata, count)) {
    if (TextOf(entry.key) == ":path") method = TextOf(entry.value);
    if (TextOf(entry.key) == "authorization" && authorization.empty()) authorization = TextOf(entry.value);
  }
  static_cast<TokenFilter*>(filter)->Check(
      method, std::string(authorization), [done, call](const absl::Status& status) {
        done(call, nullptr, 0, nullptr, 0, static_cast<grpc_status_code>(status.code()),
             MessageOf(status).c_str());
      });
}

// This uses gRPC's C interface, since the C++ one allows a metadata processor only with TLS.
class FilteredCredentials : public grpc::ServerCredentials {
 public:
  FilteredCredentials(TokenFilter& filter, Certificate* tls) : tls_(tls) {
    if (tls != nullptr) {
      credentials_ = grpc_ssl_server_credentials_create_with_options(
          grpc_ssl_server_credentials_create_options_using_config_fetcher(
              GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE, FetchCertificate, this));
    } else {
      credentials_ = grpc_insecure_server_credentials_create();
    }
    grpc_server_credentials_set_auth_metadata_processor(credentials_, {ProcessMetadata, nullptr, &filter});
  }
  ~FilteredCredentials() override { grpc_server_credentials_release(credentials_); }

  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>& /*other*/) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    return grpc_server_add_http2_port(server, address.c_str(), credentials_);
  }

  // gRPC calls this before each handshake.
  static grpc_ssl_certificate_config_reload_status FetchCertificate(
      void* data, grpc_ssl_server_certificate_config** config) {
    auto& self = *static_cast<FilteredCredentials*>(data);
    const std::lock_guard lock(self.mutex_);
    const TlsPair text = self.tls_->Current().text;
    if (std::exchange(self.served_, text) == text) return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    const grpc_ssl_pem_key_cert_pair pair{text.key.c_str(), text.certificate.c_str()};
    // It aborts without some root for clients' certificates, though none is ever asked for.
    *config = grpc_ssl_server_certificate_config_create(pair.cert_chain, &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  Certificate* const tls_;
  std::mutex mutex_;
  TlsPair served_;
  grpc_server_credentials* credentials_;
};

// Lasts as long as its call, and cancels it if there are too many.
class ReflectionCall : public grpc::experimental::Interceptor {
 public:
  explicit ReflectionCall(grpc::ServerContextBase& context) : context_(context) {}
  ~ReflectionCall() override { --count_; }

  void Intercept(grpc::experimental::InterceptorBatchMethods* batch) override {
    if (std::exchange(is_surplus_, false)) context_.TryCancel();
    batch->Proceed();
  }

 private:
  static inline std::atomic<int> count_ = 0;
  grpc::ServerContextBase& context_;
  bool is_surplus_ = ++count_ > kMostReflectionCalls;
};

class ReflectionLimit : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  grpc::experimental::Interceptor* CreateServerInterceptor(grpc::experimental::ServerRpcInfo* call) override {
    const bool is_reflection = std::string_view(call->method()).starts_with("/grpc.reflection.");
    return is_reflection ? new ReflectionCall(*call->server_context()) : nullptr;
  }
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> TokenFilter::Credentials(Certificate* tls) {
  return std::make_shared<FilteredCredentials>(*this, tls);
}

void TokenFilter::BoundOpenServices(grpc::ServerBuilder& builder) {
  builder.SetResourceQuota(grpc::ResourceQuota("kilnd").Resize(kMostBufferedBytes));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kMostCallsPerConnection);
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> interceptors;
  interceptors.push_back(std::make_unique<ReflectionLimit>());
  builder.experimental().SetInterceptorCreators(std::move(interceptors));
}

void TokenFilter::Check(std::string_view method, std::string authorization, Verdict verdict) {
  const bool is_open = method.starts_with("/grpc.health.") || method.starts_with("/grpc.reflection.");
  if (is_open || gate_.Recognises(authorization)) return verdict(absl::OkStatus());
  lookups_.Add([this, authorization = std::move(authorization), verdict = std::move(verdict)] {
    verdict(gate_.Admit(authorization, v1::ROLE_UNSPECIFIED).status());
    return true;
  });
}

}  // namespace kiln
