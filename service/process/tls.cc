#include "service/process/tls.h"

#include <openssl/ssl.h>

#include "base/files.h"
#include "service/process/log.h"

namespace kiln {
namespace {

absl::StatusOr<std::shared_ptr<SSL_CTX>> LoadContext(const TlsPair& files) {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  // Otherwise it asks for a passphrase at the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  KILN_RETURN_IF_ERROR(
      Require(SSL_CTX_use_certificate_chain_file(context.get(), files.certificate.c_str()) == 1,
              "--tls-cert " + files.certificate + " is not a readable certificate in PEM"));
  KILN_RETURN_IF_ERROR(Require(
      SSL_CTX_use_PrivateKey_file(context.get(), files.key.c_str(), SSL_FILETYPE_PEM) == 1 &&
          SSL_CTX_check_private_key(context.get()) == 1,
      "--tls-key " + files.key + " is not that certificate's key, readable, in PEM and with no passphrase"));
  return context;
}

TlsPair ReadPair(const TlsPair& paths) {
  return {ReadFile(paths.certificate).value_or(""), ReadFile(paths.key).value_or("")};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Certificate>> Certificate::Open(const TlsPair& paths) {
  std::unique_ptr<Certificate> certificate(new Certificate(paths));
  KILN_RETURN_IF_ERROR(certificate->Refresh());
  return certificate;
}

Certificate::Version Certificate::Current() {
  const std::lock_guard lock(mutex_);
  if (ReadPair(paths_) == last_read_) return current_;
  const absl::Status status = Refresh();
  Log(status.ok() ? LogLevel::kInfo : LogLevel::kWarning,
      status.ok() ? "the certificate was renewed"
                  : MessageOf(status) + "; the last certificate stays in use");
  return current_;
}

absl::Status Certificate::Refresh() {
  last_read_ = ReadPair(paths_);
  KILN_ASSIGN_OR_RETURN(std::shared_ptr<SSL_CTX> context, LoadContext(paths_));
  KILN_RETURN_IF_ERROR(
      Require(ReadPair(paths_) == last_read_, paths_.certificate + " is still being written"));
  current_ = {last_read_, std::move(context)};
  return absl::OkStatus();
}

}  // namespace kiln
