#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kiln {

// Unpacks a zlib stream, or returns nothing unless it holds exactly `size` bytes. A stream too short for that
// is refused before anything is allocated.
std::optional<std::string> Inflate(std::string_view packed, uint64_t size);
// These do the same for gzip and Zstandard. The caller must bound the size of the latter, which has no best ratio.
std::optional<std::string> Gunzip(std::string_view packed, uint64_t size);
std::optional<std::string> Unzstd(std::string_view packed, uint64_t size);

// Packs bytes as a zlib stream. The level is from 1, which is quickest, to 12.
std::string Deflate(std::string_view bytes, int level);

// Makes a zlib stream that packs only runs of one byte. For bytes that are mostly zero, it is as small as
// Deflate's and three times as quick. There must be under 4 GiB.
std::string DeflateRuns(std::string_view bytes);

}  // namespace kiln
