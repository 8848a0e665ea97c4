// Heightmaps that are nothing but their rows.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/heightmap/heightmap.h"

namespace kiln {

enum class RawFormat {
  // Unsigned and little-endian: .r16 or .raw.
  kLevels,
  // Little-endian: .r32.
  kFloats,
  // Metres, signed and big-endian, as the Shuttle Radar Topography Mission's tiles: .hgt.
  kSrtm,
};

std::optional<RawFormat> RawFormatOf(std::string_view file_name);

// The file is square unless `width` is given. An error's message completes "the heightmap ...".
absl::StatusOr<Heightmap> DecodeRaw(std::string_view bytes, RawFormat format, std::optional<int> width);

// Decodes an SRTM tile in the same way, and measures its cells. A tile covers one degree each way, and only
// its name, such as N45E006.hgt, says where.
absl::StatusOr<Heightmap> DecodeSrtm(std::string_view bytes, std::string_view file, std::optional<int> width);

// Encodes levels as RawFormat::kLevels.
std::string EncodeRaw(const Gray16Image& levels);

}  // namespace kiln
