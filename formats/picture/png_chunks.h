#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kiln {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";

struct PngChunk {
  std::string_view type;
  std::string_view data;
};

// Walks the chunks of a file that starts with the signature. It checks no checksums.
class PngChunks {
 public:
  explicit PngChunks(std::string_view bytes) : bytes_(bytes) {}

  // Gives nothing at the end of the file, or for a chunk that is cut short.
  std::optional<PngChunk> Next();
  // Where the next chunk starts.
  size_t offset() const { return offset_; }

 private:
  std::string_view bytes_;
  size_t offset_ = kPngSignature.size();
};

// Reads a number from the first four bytes, or from as many as there are.
uint32_t BigEndian(std::string_view bytes);
std::string BigEndianBytes(uint32_t value);

void AppendPngChunk(std::string_view type, std::string_view data, std::string& file);

// What is wrong with a PNG's header, chunks or checksums, or "". It unpacks no texels.
std::string FindPngFault(std::string_view bytes);

}  // namespace kiln
