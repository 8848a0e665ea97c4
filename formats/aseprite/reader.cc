#include "formats/aseprite/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/status.h"
#include "base/text.h"
#include "formats/aseprite/flatten.h"
#include "formats/aseprite/layout.h"
#include "formats/bytes.h"
#include "formats/inflate.h"
#include "formats/limits.h"

namespace kiln::aseprite {
namespace {

absl::Status Damaged(std::string_view reason) {
  return absl::DataLossError(fmt::format("the file is damaged ({}); save it again", reason));
}

absl::Status Unknown(std::string_view what, int value) {
  return absl::UnimplementedError(
      fmt::format("Kiln does not know {} {}; export a sheet from Aseprite instead", what, value));
}

absl::Status TooMany(std::string_view what, int most) {
  return absl::OutOfRangeError(fmt::format("it has more than {} {}; use fewer", most, what));
}

// A coordinate is clamped well within an int's range, so that sums of several cannot overflow.
int TakeCoordinate(ByteReader& chunk) { return std::clamp(chunk.Read<int32_t>(), -(1 << 20), 1 << 20); }

std::string TakeText(ByteReader& chunk) { return std::string(chunk.Take(chunk.Uint16())); }

// Takes a frame or chunk, which starts with a size that counts itself. A size below 4 wraps round and fails.
ByteReader TakeBlock(ByteReader& parent) { return ByteReader(parent.Take(size_t{parent.Uint32()} - 4)); }

class FileReader {
 public:
  explicit FileReader(std::string_view bytes) : bytes_(bytes) {}

  absl::StatusOr<Document> Read() {
    ByteReader file(bytes_);
    KILN_ASSIGN_OR_RETURN(const int frame_count, ReadHeader(ByteReader(file.Take(kHeaderBytes))));
    for (int i = 0; i < frame_count; ++i) {
      MarkPlace(file);
      const ByteReader frame = TakeBlock(file);
      if (!file.ok()) return Damaged("it is cut short");
      KILN_RETURN_IF_ERROR(ReadFrame(frame));
    }
    // Aseprite keeps tags that reach past the last frame, and plays what there is of them.
    for (Tag& tag : document_.tags) {
      tag.from = std::min(tag.from, frame_count - 1);
      tag.to = std::clamp(tag.to, tag.from, frame_count - 1);
    }
    if (TexelsToBlend(document_) > limits::kAsepriteBlendedTexels) {
      return absl::OutOfRangeError(
          fmt::format("drawing its frames would blend over {} pixels; merge layers, or split it",
                      limits::kAsepriteBlendedTexels));
    }
    return std::move(document_);
  }

  // The offset of the frame or chunk that was read last.
  size_t place() const { return place_; }

 private:
  void MarkPlace(const ByteReader& fields) { place_ = fields.rest().data() - bytes_.data(); }

  // Returns the number of frames.
  absl::StatusOr<int> ReadHeader(ByteReader header) {
    header.Uint32();
    if (header.Uint16() != kFileMagic)
      return absl::InvalidArgumentError("this does not start as an Aseprite file does; check the path");
    const int frame_count = header.Uint16();
    document_.size = {header.Uint16(), header.Uint16()};
    const int depth = header.Uint16();
    const uint32_t flags = header.Uint32();
    default_milliseconds_ = header.Uint16();
    header.Take(8);
    document_.transparent_index = header.Uint8();
    if (!header.ok()) return Damaged("it is cut short");
    if (frame_count == 0 || document_.size.x == 0 || document_.size.y == 0)
      return Damaged("it has no frames or no size");
    if (depth != 8 && depth != 16 && depth != 32) return Unknown("the colour depth", depth);
    document_.color_mode = static_cast<ColorMode>(depth / 8);
    document_.composes_groups = (flags & kComposesGroups) != 0;
    has_layer_opacity_ = (flags & kHasLayerOpacity) != 0;
    return frame_count;
  }

  absl::Status ReadFrame(ByteReader frame) {
    if (frame.Uint16() != kFrameMagic) return Damaged("no frame starts here");
    const uint32_t old_count = frame.Uint16();
    const int milliseconds = frame.Uint16();
    frame.Take(2);
    const uint32_t new_count = frame.Uint32();
    if (!frame.ok()) return Damaged("a frame is cut short");
    document_.frames.push_back({std::max(milliseconds > 0 ? milliseconds : default_milliseconds_, 1)});
    for (uint32_t i = 0; i < (new_count > 0 ? new_count : old_count); ++i) {
      MarkPlace(frame);
      ByteReader chunk = TakeBlock(frame);
      if (!frame.ok()) return Damaged("a chunk reaches past its frame");
      const absl::Status status = ReadChunk(chunk);
      if (!chunk.ok()) return Damaged("a chunk is cut short");
      KILN_RETURN_IF_ERROR(status);
    }
    if (!shared_palette_ || *shared_palette_ != palette_)
      shared_palette_ = std::make_shared<const std::vector<Rgba>>(palette_);
    document_.frames.back().palette = shared_palette_;
    return absl::OkStatus();
  }

  // The other chunks, such as user data and colour profiles, change no pixel.
  absl::Status ReadChunk(ByteReader& chunk) {
    switch (const int type = chunk.Uint16()) {
      case kLayerChunk:
        return ReadLayer(chunk);
      case kCelChunk:
        return ReadCel(chunk);
      case kTilesetChunk:
        return ReadTileset(chunk);
      case kTagsChunk:
        return ReadTags(chunk);
      case kSliceChunk:
        return ReadSlice(chunk);
      case kOldSlicesChunk:
        return ReadOldSlices(chunk);
      case kPaletteChunk:
        ReadPalette(chunk);
        break;
      case kOldPaletteChunk:
      case kSixBitPaletteChunk:
        if (!has_new_palette_) ReadOldPalette(chunk, type == kSixBitPaletteChunk);
    }
    return absl::OkStatus();
  }

  void ReadPalette(ByteReader& chunk) {
    has_new_palette_ = true;
    chunk.Uint32();
    const uint32_t first = chunk.Uint32();
    const uint32_t last = chunk.Uint32();
    chunk.Take(8);
    for (uint32_t i = first; i <= last && i < kPaletteSize; ++i) {
      const bool has_name = (chunk.Uint16() & 1) != 0;
      palette_[i] = {chunk.Uint8(), chunk.Uint8(), chunk.Uint8(), chunk.Uint8()};
      if (has_name) TakeText(chunk);
    }
  }

  void ReadOldPalette(ByteReader& chunk, bool has_six_bits) {
    const auto level = [&]() -> uint8_t {
      const int stored = chunk.Uint8();
      return has_six_bits ? stored << 2 | stored >> 4 : stored;
    };
    size_t index = 0;
    for (int packets = chunk.Uint16(); packets > 0 && chunk.ok(); --packets) {
      index += chunk.Uint8();
      const size_t count = chunk.Uint8();
      for (const size_t end = index + (count > 0 ? count : kPaletteSize); index < end; ++index) {
        const Rgba color{level(), level(), level(), 255};
        if (index < kPaletteSize) palette_[index] = color;
      }
    }
  }

  absl::Status ReadLayer(ByteReader& chunk) {
    const int flags = chunk.Uint16();
    const int kind = chunk.Uint16();
    const size_t depth = chunk.Uint16();
    chunk.Take(4);
    const int blend_mode = chunk.Uint16();
    const uint8_t opacity = chunk.Uint8();
    chunk.Take(3);
    if (kind > static_cast<int>(Layer::Kind::kTilemap)) return Unknown("the layer type", kind);
    if (document_.layers.size() == limits::kAsepriteLayers) return TooMany("layers", limits::kAsepriteLayers);
    if (depth > limits::kAsepriteGroupDepth) return TooMany("levels of groups", limits::kAsepriteGroupDepth);
    if (depth > open_groups_.size()) return Damaged("a layer lies in a group that is not there");
    open_groups_.resize(depth);
    Layer layer{.name = TakeText(chunk),
                .kind = static_cast<Layer::Kind>(kind),
                .parent = depth > 0 ? open_groups_.back() : -1,
                .is_visible = (flags & kVisible) != 0,
                .is_background = (flags & kBackground) != 0,
                .is_reference = (flags & kReference) != 0};
    if (layer.kind == Layer::Kind::kTilemap) layer.tileset = chunk.Uint32();
    if (layer.kind == Layer::Kind::kGroup) open_groups_.push_back(static_cast<int>(document_.layers.size()));
    if (!layer.is_background && (layer.kind != Layer::Kind::kGroup || document_.composes_groups)) {
      if (blend_mode > static_cast<int>(BlendMode::kDivide)) return Unknown("the blend mode", blend_mode);
      layer.blend_mode = static_cast<BlendMode>(blend_mode);
      if (has_layer_opacity_) layer.opacity = opacity;
    }
    document_.layers.push_back(std::move(layer));
    return absl::OkStatus();
  }

  absl::Status ReadCel(ByteReader& chunk) {
    const int index = chunk.Uint16();
    Cel cel{.position = {chunk.Read<int16_t>(), chunk.Read<int16_t>()}, .opacity = chunk.Uint8()};
    const int type = chunk.Uint16();
    cel.z_index = chunk.Read<int16_t>();
    chunk.Take(5);
    if (type > kTilemapCel) return Unknown("the cel type", type);
    if (index >= std::ssize(document_.layers)) return Damaged("a cel is in a layer that is not there");
    const Layer& layer = document_.layers[index];
    if (type == kLinkedCel) {
      const size_t frame = chunk.Uint16();
      if (frame >= document_.frames.size() || !document_.frames[frame].cels.contains(index))
        return Damaged("a cel is linked to one that is not there");
      cel.pixels = document_.frames[frame].cels.at(index).pixels;
      cel.tiles = document_.frames[frame].cels.at(index).tiles;
    } else if (layer.kind != (type == kTilemapCel ? Layer::Kind::kTilemap : Layer::Kind::kImage)) {
      return Damaged("a cel is of another kind than its layer");
    } else if (type == kTilemapCel) {
      KILN_ASSIGN_OR_RETURN(Grid<Tile> tiles, ReadTiles(chunk, layer));
      cel.tiles = std::make_shared<const Grid<Tile>>(std::move(tiles));
    } else {
      Pixels pixels{chunk.Uint16(), chunk.Uint16()};
      const uint64_t size = BytesOf(pixels.width, pixels.height);
      KILN_ASSIGN_OR_RETURN(pixels.bytes,
                            type == kRawCel ? std::string(chunk.Take(size)) : Unpack(chunk.rest(), size));
      cel.pixels = std::make_shared<const Pixels>(std::move(pixels));
    }
    document_.frames.back().cels[index] = std::move(cel);
    return absl::OkStatus();
  }

  absl::StatusOr<Grid<Tile>> ReadTiles(ByteReader& chunk, const Layer& layer) {
    const glm::ivec2 size{chunk.Uint16(), chunk.Uint16()};
    const int bits = chunk.Uint16();
    const uint32_t index_mask = chunk.Uint32();
    const uint32_t x_mask = chunk.Uint32();
    const uint32_t y_mask = chunk.Uint32();
    const uint32_t diagonal_mask = chunk.Uint32();
    chunk.Take(10);
    if (bits != 8 && bits != 16 && bits != 32) return Unknown("tiles whose bits number", bits);
    if (index_mask == 0) return Damaged("a tilemap has no indices");
    if (!document_.tilesets.contains(layer.tileset)) {
      return absl::UnimplementedError(
          fmt::format("the tiles of the layer \"{}\" are not in this file; save it with its tileset",
                      Printable(layer.name, 100)));
    }
    const uint64_t count = static_cast<uint64_t>(size.x) * size.y;
    KILN_RETURN_IF_ERROR(Spend(count * sizeof(Tile)));
    KILN_ASSIGN_OR_RETURN(const std::string bytes, Unpack(chunk.rest(), count * bits / 8));
    const uint32_t empty = empty_tiles_.at(layer.tileset);
    ByteReader cells(bytes);
    Grid<Tile> tiles(size.x, size.y);
    for (Tile& tile : tiles.cells) {
      const uint32_t cell = bits == 8 ? cells.Uint8() : bits == 16 ? cells.Uint16() : cells.Uint32();
      if (cell == empty) continue;
      tile = {(cell & index_mask) >> std::countr_zero(index_mask), (cell & x_mask) != 0, (cell & y_mask) != 0,
              (cell & diagonal_mask) != 0};
    }
    return tiles;
  }

  absl::Status ReadTileset(ByteReader& chunk) {
    const uint32_t id = chunk.Uint32();
    const uint32_t flags = chunk.Uint32();
    const uint64_t count = chunk.Uint32();
    Tileset tileset{{chunk.Uint16(), chunk.Uint16()}};
    chunk.Take(16);
    TakeText(chunk);
    if ((flags & kLinksToFile) != 0) chunk.Take(8);
    if ((flags & kHasTiles) == 0) return absl::OkStatus();
    const glm::ivec2 size = tileset.tile_size;
    if (size.x == 0 || size.y == 0 || count * size.y > INT32_MAX)
      return Damaged("a tileset has a wrong size");
    tileset.pixels = {size.x, static_cast<int>(count * size.y)};
    if (count > 0) {
      KILN_ASSIGN_OR_RETURN(tileset.pixels.bytes,
                            Unpack(chunk.Take(chunk.Uint32()), BytesOf(size.x, tileset.pixels.height)));
    }
    document_.tilesets[id] = std::move(tileset);
    empty_tiles_[id] = (flags & kZeroIsEmpty) != 0 ? 0 : UINT32_MAX;
    return absl::OkStatus();
  }

  absl::Status ReadTags(ByteReader& chunk) {
    const size_t count = chunk.Uint16();
    chunk.Take(8);
    if (document_.tags.size() + count > limits::kAsepriteTags) return TooMany("tags", limits::kAsepriteTags);
    for (size_t i = 0; i < count; ++i) {
      Tag tag{.from = chunk.Uint16(), .to = chunk.Uint16()};
      const int direction = chunk.Uint8();
      if (direction > static_cast<int>(Direction::kPingPongReverse))
        return Unknown("the direction", direction);
      tag.direction = static_cast<Direction>(direction);
      tag.repeat = chunk.Uint16();
      chunk.Take(10);
      tag.name = TakeText(chunk);
      document_.tags.push_back(std::move(tag));
    }
    return absl::OkStatus();
  }

  absl::Status ReadSlice(ByteReader& chunk) {
    if (document_.slices.size() == limits::kAsepriteSlices) return TooMany("slices", limits::kAsepriteSlices);
    const uint32_t key_count = chunk.Uint32();
    const uint32_t flags = chunk.Uint32();
    chunk.Uint32();
    Slice slice{TakeText(chunk)};
    for (uint32_t i = 0; i < key_count && chunk.ok(); ++i) {
      Slice::Key& key = slice.keys[TakeCoordinate(chunk)];
      key.bounds = {TakeCoordinate(chunk), TakeCoordinate(chunk), TakeCoordinate(chunk),
                    TakeCoordinate(chunk)};
      if ((flags & kHasCentre) != 0) chunk.Take(16);
      if ((flags & kHasPivot) != 0) key.pivot = glm::ivec2{TakeCoordinate(chunk), TakeCoordinate(chunk)};
    }
    document_.slices.push_back(std::move(slice));
    return absl::OkStatus();
  }

  // The betas of Aseprite 1.2 wrote all slices in one chunk.
  absl::Status ReadOldSlices(ByteReader& chunk) {
    const uint32_t count = chunk.Uint32();
    chunk.Take(8);
    for (uint32_t i = 0; i < count && chunk.ok(); ++i) KILN_RETURN_IF_ERROR(ReadSlice(chunk));
    return absl::OkStatus();
  }

  uint64_t BytesOf(uint64_t width, uint64_t height) const {
    return width * height * static_cast<int>(document_.color_mode);
  }

  // Counts memory against the limit, before it is allocated.
  absl::Status Spend(uint64_t size) {
    if ((unpacked_bytes_ += size) <= limits::kAsepriteBytes) return absl::OkStatus();
    return absl::OutOfRangeError(
        fmt::format("its cels and tiles unpack to more than {}; split it into several",
                    ByteSize(limits::kAsepriteBytes)));
  }

  absl::StatusOr<std::string> Unpack(std::string_view packed, uint64_t size) {
    if (size == 0) return std::string();
    KILN_RETURN_IF_ERROR(Spend(size));
    std::optional<std::string> bytes = Inflate(packed, size);
    if (!bytes) return Damaged("its pixels do not unpack");
    return *std::move(bytes);
  }

  std::string_view bytes_;
  size_t place_ = 0;
  Document document_;
  int default_milliseconds_ = 0;
  bool has_layer_opacity_ = false;
  bool has_new_palette_ = false;
  std::vector<Rgba> palette_ = std::vector<Rgba>(kPaletteSize);
  std::shared_ptr<const std::vector<Rgba>> shared_palette_;
  // The groups that the next layer may lie in, from the outermost.
  std::vector<int> open_groups_;
  // For each tileset, the value of a cell that has no tile.
  std::map<uint32_t, uint32_t> empty_tiles_;
  uint64_t unpacked_bytes_ = 0;
};

ProblemCode ProblemCodeOf(const absl::Status& status) {
  if (absl::IsOutOfRange(status)) return "too-large";
  return absl::IsInvalidArgument(status) ? ProblemCode("unknown-format") : ProblemCode("bad-picture");
}

}  // namespace

std::optional<Document> ReadDocument(std::string_view bytes, const std::string& file, Problems& problems) {
  FileReader reader(bytes);
  absl::StatusOr<Document> document = reader.Read();
  if (document.ok()) return *std::move(document);
  problems.Error(ProblemCodeOf(document.status()), {file, fmt::format("byte {}", reader.place())},
                 MessageOf(document.status()));
  return std::nullopt;
}

}  // namespace kiln::aseprite
