#include "service/process/tls.h"

#include <openssl/ssl.h>

#include <memory>

namespace kiln {

absl::Status CheckTlsFiles(const TlsFiles& files) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_server_method()),
                                                                  SSL_CTX_free);
  // Otherwise it asks for a passphrase at the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  KILN_RETURN_IF_ERROR(
      Require(SSL_CTX_use_certificate_chain_file(context.get(), files.certificate.c_str()) == 1,
              "--tls-cert " + files.certificate + " is not a readable certificate in PEM"));
  return Require(
      SSL_CTX_use_PrivateKey_file(context.get(), files.key.c_str(), SSL_FILETYPE_PEM) == 1 &&
          SSL_CTX_check_private_key(context.get()) == 1,
      "--tls-key " + files.key + " is not that certificate's key, readable, in PEM and with no passphrase");
}

}  // namespace kiln
