#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace kiln {

// SHA-256, always written as 64 lower-case hex digits.
class Hasher {
 public:
  Hasher();
  void Add(std::string_view bytes);
  // Call once.
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string DigestOf(std::string_view bytes);

// A well-formed digest is safe to use as a file name.
bool IsDigest(std::string_view text);

// Random lower-case hex, for ids and temporary names. Not for secrets.
std::string RandomHex(int digits);

}  // namespace kiln
