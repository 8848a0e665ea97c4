#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/bytes.h"

namespace kiln {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";

// Returns 0 if the header is cut short.
inline int BitDepthOfPng(std::string_view bytes) {
  constexpr size_t kPlace = 24;
  return bytes.size() > kPlace ? bytes[kPlace] : 0;
}

struct PngChunk {
  std::string_view type;
  std::string_view data;
};

// Walks the chunks of a file that starts with the signature. It checks no checksums.
class PngChunks {
 public:
  explicit PngChunks(std::string_view bytes) : bytes_(bytes) {}

  // Returns nothing at the end of the file, or for a chunk that is cut short.
  std::optional<PngChunk> Next();
  // Returns where the next chunk starts.
  size_t offset() const { return offset_; }

 private:
  std::string_view bytes_;
  size_t offset_ = kPngSignature.size();
};

void AppendPngChunk(std::string_view type, std::string_view data, std::string& file);

// Returns what is wrong with a PNG's header, chunks or checksums, or "". It unpacks no texels.
std::string FindPngFault(std::string_view bytes);

}  // namespace kiln
