#include "formats/tiled/cells.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "base/status.h"
#include "base/text.h"
#include "formats/bytes.h"
#include "formats/inflate.h"
#include "formats/limits.h"
#include "formats/tiled/limits.h"
#include "image/image.h"

namespace kiln::tiled {
namespace {

absl::StatusOr<std::string> DecodeBase64Cells(const std::string& text, const std::string& compression,
                                              size_t count) {
  std::string packed;
  if (!absl::Base64Unescape(text, &packed)) return absl::InvalidArgumentError("its cells are not base64");
  if (compression.empty()) return packed;
  const auto unpack = compression == "zlib"   ? Inflate
                      : compression == "gzip" ? Gunzip
                      : compression == "zstd" ? Unzstd
                                              : nullptr;
  if (unpack == nullptr)
    return absl::InvalidArgumentError(
        fmt::format(R"(the compression "{}" is none of zlib, gzip and zstd)", Printable(compression, 60)));
  if (std::optional<std::string> bytes = unpack(packed, count * sizeof(uint32_t))) return *std::move(bytes);
  return absl::InvalidArgumentError(
      fmt::format("its {} data is damaged, or does not hold {}", compression, CountOf(count, "cell")));
}

absl::StatusOr<std::string> DecodeCsvCells(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const std::string_view digits = TakeUntil(',', text);
    uint32_t gid = 0;
    if (!absl::SimpleAtoi({digits.data(), digits.size()}, &gid))
      return absl::InvalidArgumentError(fmt::format(R"(its cell number {} is "{}", which is no tile's id)",
                                                    bytes.size() / sizeof(gid) + 1, Printable(digits, 30)));
    bytes += LittleEndianBytes(gid);
  }
  return bytes;
}

// Returns `count` ids of four bytes each. `data` gives the encoding of `text`.
absl::StatusOr<std::string> DecodeCells(const Element& data, const std::string& text, size_t count) {
  const std::string encoding = data.Text("encoding");
  if (encoding != "base64" && encoding != "csv" && !encoding.empty())
    return absl::InvalidArgumentError(
        fmt::format(R"(the encoding "{}" is neither csv nor base64)", Printable(encoding, 60)));
  KILN_ASSIGN_OR_RETURN(std::string bytes, encoding == "base64"
                                               ? DecodeBase64Cells(text, data.Text("compression"), count)
                                               : DecodeCsvCells(text));
  if (bytes.size() == count * sizeof(uint32_t)) return bytes;
  return absl::InvalidArgumentError(fmt::format("its size is {}, but its data holds {}",
                                                CountOf(count, "cell"),
                                                static_cast<double>(bytes.size()) / sizeof(uint32_t)));
}

class CellReader {
 public:
  CellReader(const Element& data, int64_t& cell_count, Problems& problems)
      : data_(data), cell_count_(cell_count), problems_(problems) {}

  // Reads the rectangle of cells that a layer or a chunk covers.
  void Read(const Element& owner, const std::string& text) {
    const std::optional<Rect> area = ReadArea(owner);
    if (!area) return;
    const int count = area->width * area->height;
    const absl::StatusOr<std::string> bytes = DecodeCells(data_, text, count);
    if (!bytes.ok())
      return problems_.Error("bad-data", owner.place,
                             MessageOf(bytes.status()) + "; save the map from Tiled again");
    for (int i = 0; i < count; ++i) {
      const auto gid = LoadNumber<uint32_t>(&(*bytes)[i * sizeof(uint32_t)]);
      if ((gid & kTileBits) != 0)
        cells[gid].push_back(area->corner() + glm::ivec2(i % area->width, i / area->width));
    }
  }

  std::map<uint32_t, std::vector<glm::ivec2>> cells;

 private:
  std::optional<Rect> ReadArea(const Element& owner) {
    constexpr int kReach = limits::kSceneReach;
    if (cell_count_ > kMaxCells) return std::nullopt;
    Problems found;
    Rect area;
    area.x = static_cast<int>(owner.Integer("x", 0, -kReach, kReach, found));
    area.y = static_cast<int>(owner.Integer("y", 0, -kReach, kReach, found));
    area.width = owner.RequiredInteger("width", 0, kReach - area.x, found);
    area.height = owner.RequiredInteger("height", 0, kReach - area.y, found);
    cell_count_ += int64_t{area.width} * area.height;
    if (cell_count_ > kMaxCells)
      found.Error(
          "too-large", owner.place,
          fmt::format("with this, the layers have over {} cells; hide some, or split the map", kMaxCells));
    for (const Problem& problem : found.list()) problems_.Add(problem);
    return found.has_errors() ? std::nullopt : std::optional(area);
  }

  const Element& data_;
  int64_t& cell_count_;
  Problems& problems_;
};

}  // namespace

std::map<uint32_t, std::vector<glm::ivec2>> ReadCells(const Element& layer, bool is_infinite,
                                                      int64_t& cell_count, Problems& problems) {
  // In JSON, the layer itself has what XML keeps in its "data".
  const Element& data = layer.Child("data") != nullptr ? *layer.Child("data") : layer;
  CellReader reader(data, cell_count, problems);
  if (!data.text.empty() || (!is_infinite && data.Child("chunk") == nullptr)) reader.Read(layer, data.text);
  for (const Element& chunk : data.children) {
    if (chunk.name == "chunk") reader.Read(chunk, chunk.text);
  }
  return std::move(reader.cells);
}

}  // namespace kiln::tiled
