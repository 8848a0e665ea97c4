#include "formats/inflate.h"

#include <libdeflate.h>
#include <zlib.h>
#include <zstd.h>

#include <memory>

#include "base/memory.h"
#include "formats/bytes.h"

namespace kiln {
namespace {

std::optional<std::string> InflateWith(decltype(&libdeflate_zlib_decompress) decompress,
                                       std::string_view packed, uint64_t size) {
  // Deflate shrinks nothing further than this.
  constexpr uint64_t kBestRatio = 1032;
  if (size > packed.size() * kBestRatio) return std::nullopt;
  thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      kInflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::string bytes;
  bytes.reserve(size);
  PreferHugePages(bytes.data(), size);
  bytes.resize(size);
  const libdeflate_result result =
      decompress(kInflater.get(), packed.data(), packed.size(), bytes.data(), size, nullptr);
  return result == LIBDEFLATE_SUCCESS ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace

std::optional<std::string> Inflate(std::string_view packed, uint64_t size) {
  return InflateWith(libdeflate_zlib_decompress, packed, size);
}

std::optional<std::string> Gunzip(std::string_view packed, uint64_t size) {
  return InflateWith(libdeflate_gzip_decompress, packed, size);
}

std::optional<std::string> Unzstd(std::string_view packed, uint64_t size) {
  std::string bytes(size, '\0');
  const size_t written = ZSTD_decompress(bytes.data(), size, packed.data(), packed.size());
  return written == size ? std::optional(std::move(bytes)) : std::nullopt;
}

std::string Deflate(std::string_view bytes, int level) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  // Most of the room is never touched, so it is not cleared either.
  const size_t room = libdeflate_zlib_compress_bound(compressor.get(), bytes.size());
  const auto packed = std::make_unique_for_overwrite<char[]>(room);
  return {packed.get(),
          libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.get(), room)};
}

// A piece is raw deflate blocks that end on a byte, and of which none is marked as the last.
DeflatedPiece DeflatePiece(std::string_view bytes) {
  // The bound does not allow for the flush.
  constexpr size_t kFlushBytes = 16;
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL - 1, Z_RLE);
  const size_t room = deflateBound(&stream, bytes.size()) + kFlushBytes;
  const auto packed = std::make_unique_for_overwrite<char[]>(room);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.get());
  stream.avail_out = static_cast<uInt>(room);
  deflate(&stream, Z_SYNC_FLUSH);
  deflateEnd(&stream);
  return {{packed.get(), stream.total_out}, libdeflate_adler32(1, bytes.data(), bytes.size()), bytes.size()};
}

std::string JoinPieces(std::span<const DeflatedPiece> pieces) {
  constexpr std::string_view kHeader = "\x78\x01";
  constexpr std::string_view kEmptyLastBlock("\x03\x00", 2);
  size_t size = 8;
  for (const DeflatedPiece& piece : pieces) size += piece.packed.size();
  std::string stream(kHeader);
  stream.reserve(size);
  uint32_t checksum = 1;
  for (const DeflatedPiece& piece : pieces) {
    stream += piece.packed;
    checksum = adler32_combine(checksum, piece.checksum, static_cast<z_off_t>(piece.size));
  }
  stream += kEmptyLastBlock;
  stream += BigEndianBytes(checksum);
  return stream;
}

}  // namespace kiln
