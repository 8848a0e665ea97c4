#include "jobs/media/png_chunks.h"

#include <fmt/core.h>
#include <zlib.h>

#include <bit>
#include <cstdint>

#include "base/text.h"

namespace kiln {
namespace {

constexpr size_t kSignatureBytes = 8;
// A length and a type before the data, and a checksum after it.
constexpr size_t kFrameBytes = 12;

uint32_t BigEndian(std::string_view bytes) {
  uint32_t word = 0;
  for (const char byte : bytes.substr(0, 4)) word = word << 8 | static_cast<uint8_t>(byte);
  return word;
}

bool IsHeader(std::string_view data) {
  if (data.size() != 13 || BigEndian(data) == 0 || BigEndian(data.substr(4)) == 0) return false;
  const auto depth = static_cast<uint8_t>(data[8]);
  const char color = data[9];
  const bool suits =
      color == 0 || (color == 3 ? depth <= 8 : (color == 2 || color == 4 || color == 6) && depth >= 8);
  return suits && std::has_single_bit(depth) && depth <= 16 && data[10] == 0 && data[11] == 0 &&
         static_cast<uint8_t>(data[12]) <= 1;
}

}  // namespace

std::string FindPngFault(std::string_view bytes) {
  bool has_texels = false;
  for (size_t at = kSignatureBytes; at + kFrameBytes <= bytes.size();) {
    const size_t size = BigEndian(bytes.substr(at));
    if (size > bytes.size() - at - kFrameBytes) break;
    const std::string_view chunk = bytes.substr(at + 4, 4 + size);
    if (crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size()) !=
        BigEndian(bytes.substr(at + 8 + size))) {
      return fmt::format("its {} chunk at byte {} fails its checksum", Printable(chunk.substr(0, 4)), at);
    }
    if (at == kSignatureBytes && !(chunk.starts_with("IHDR") && IsHeader(chunk.substr(4)))) {
      return "its header gives no size and kind of texel that PNG has";
    }
    if (chunk.starts_with("IEND")) return has_texels ? "" : "it has no texels";
    has_texels = has_texels || chunk.starts_with("IDAT");
    at += kFrameBytes + size;
  }
  return "it is cut short";
}

}  // namespace kiln
