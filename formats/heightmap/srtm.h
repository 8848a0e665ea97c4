// The .hgt tiles of the Shuttle Radar Topography Mission and its successors.
#pragma once

#include <optional>
#include <string_view>

#include "formats/heightmap/heightmap.h"

namespace kiln {

// A tile covers one degree each way, and only its name, such as N45E006.hgt, says where. An error's message
// completes "the heightmap ...".
absl::StatusOr<Heightmap> DecodeSrtm(std::string_view bytes, std::string_view file, std::optional<int> width);

}  // namespace kiln
