#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace kiln {

// Computes a SHA-256 digest, which Kiln always writes as 64 lower-case hex digits.
class Hasher {
 public:
  Hasher();
  void Add(std::string_view bytes);
  // Returns the digest. Call it only once.
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string DigestOf(std::string_view bytes);

// Returns whether the text is a well-formed digest, which makes it safe to use as a file name.
bool IsDigest(std::string_view text);

// Returns random lower-case hex digits, for ids and temporary names. They are not fit for secrets.
std::string RandomHex(int digits);

}  // namespace kiln
