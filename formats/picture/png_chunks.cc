#include "formats/picture/png_chunks.h"

#include <fmt/core.h>

#include <bit>
#include <cstdint>

#include "base/text.h"
#include "formats/crc32.h"

namespace kiln {
namespace {

// A length and a type before the data, and a checksum after it.
constexpr size_t kFrameBytes = 12;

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

std::optional<PngChunk> PngChunks::Next() {
  if (offset_ + kFrameBytes > bytes_.size()) return std::nullopt;
  const std::string_view rest = bytes_.substr(offset_);
  const size_t size = BigEndian(rest);
  if (size > rest.size() - kFrameBytes) return std::nullopt;
  offset_ += kFrameBytes + size;
  return PngChunk{rest.substr(4, 4), rest.substr(8, size)};
}

void AppendPngChunk(std::string_view type, std::string_view data, std::string& file) {
  file.append(BigEndianBytes(data.size())).append(type).append(data);
  file += BigEndianBytes(Crc32(std::string_view(file).substr(file.size() - type.size() - data.size())));
}

std::string FindPngFault(std::string_view bytes) {
  bool has_texels = false;
  PngChunks chunks(bytes);
  for (size_t at = chunks.offset(); const std::optional<PngChunk> chunk = chunks.Next();
       at = chunks.offset()) {
    const auto [type, data] = *chunk;
    if (Crc32(bytes.substr(at + 4, 4 + data.size())) != BigEndian(bytes.substr(at + 8 + data.size())))
      return fmt::format("its {} chunk at byte {} fails its checksum", Printable(type), at);
    if (at == kPngSignature.size() && !(type == "IHDR" && IsHeader(data)))
      return "its header gives no size and kind of texel that PNG has";
    if (type == "IEND") return has_texels ? "" : "it has no texels";
    has_texels = has_texels || type == "IDAT";
  }
  return "it is cut short";
}

}  // namespace kiln
