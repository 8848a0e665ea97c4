#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// Computes an unkeyed hash, after O'Connor and others, "BLAKE3: one function, fast everywhere".
class Blake3 {
 public:
  using Words = std::array<uint32_t, 8>;

  Blake3();
  void Add(std::string_view bytes);
  // Returns the hash as 64 lower-case hex digits.
  std::string Finish() const;

 private:
  // Compresses the block that is waiting, now that it is known not to be the last.
  void Advance();
  uint32_t ChunkFlags(bool is_last) const;

  Words chain_;
  std::array<uint32_t, 16> block_{};
  size_t block_bytes_ = 0;
  uint64_t blocks_done_ = 0;
  // The roots of the finished subtrees, largest first.
  std::vector<Words> subtrees_;
};

}  // namespace kiln
