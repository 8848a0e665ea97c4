#include "service/process/tls.h"

#include <openssl/ssl.h>

namespace kiln {

absl::StatusOr<std::shared_ptr<SSL_CTX>> LoadTlsFiles(const TlsFiles& files) {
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

}  // namespace kiln
