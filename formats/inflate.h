#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace kiln {

// Unpacks a zlib stream, or returns nothing unless it holds exactly `size` bytes. A stream too short for that
// is refused before anything is allocated.
std::optional<std::string> Inflate(std::string_view packed, uint64_t size);
// These do the same for gzip and Zstandard. The caller must bound the size of the latter, which has no best
// ratio.
std::optional<std::string> Gunzip(std::string_view packed, uint64_t size);
std::optional<std::string> Unzstd(std::string_view packed, uint64_t size);

// Packs bytes as a zlib stream. The level is from 1, which is quickest, to 12.
std::string Deflate(std::string_view bytes, int level);

// A part of a zlib stream, which can be packed on a thread of its own. It packs only runs of one byte, which
// for bytes that are mostly zero is as small as Deflate's, and three times as quick. It must be under 4 GiB.
struct DeflatedPiece {
  std::string packed;
  uint32_t checksum = 0;
  size_t size = 0;
};

DeflatedPiece DeflatePiece(std::string_view bytes);
std::string JoinPieces(std::span<const DeflatedPiece> pieces);

}  // namespace kiln
