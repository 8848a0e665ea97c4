#include "formats/artpack/pictures.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <bit>
#include <cstring>
#include <span>

#include "formats/artpack/container.h"
#include "formats/limits.h"
#include "formats/picture/picture.h"
#include "image/bleed.h"
#include "image/block_codec.h"
#include "image/color.h"
#include "image/mipmaps.h"
#include "image/resample.h"

namespace kiln::art {
namespace {

using Sources = std::array<Image, kSurfaceMaps>;

enum Codec : uint32_t { kRgba8 = 0, kBc4 = 4, kBc5 = 5, kBc7 = 7 };

// The level that stands for a map that is not named, by SurfaceMap.
constexpr std::array<uint8_t, kSurfaceMaps> kAbsent = {0, 128, 128, 230, 255, 255};
// Ground lies about its middle height, but a material is carved down from its surface.
constexpr uint8_t kAbsentMaterialHeight = 255;

// One picture of a record.
struct Slot {
  // Graphics cards take only whole blocks.
  Slot(glm::ivec2 texels, Codec wanted, bool color)
      : size(texels), codec(texels % kBlockSide == glm::ivec2(0) ? wanted : kRgba8), is_color(color) {}

  int LevelCount() const {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.x, size.y))));
  }

  glm::ivec2 size;
  Codec codec;
  bool is_color;
};

uint64_t LevelBytes(glm::ivec2 size, uint32_t codec, int level) {
  const glm::ivec2 texels = glm::max(size >> level, 1);
  if (codec == kRgba8) return uint64_t{sizeof(Rgba)} * texels.x * texels.y;
  const glm::ivec2 blocks = (texels + kBlockSide - 1) / kBlockSide;
  return uint64_t{codec == kBc4 ? kBlockBytes / 2U : kBlockBytes} * blocks.x * blocks.y;
}

std::vector<Slot> SlotsOf(const Recipe& recipe, glm::ivec2 size) {
  const glm::ivec2 half = glm::max(size / 2, 1);
  // A material's colour is marked as data, since it is read as stored, as the game's own pictures are.
  const Slot color(size, kBc7, recipe.kind == RecordKind::kGround);
  const Slot normal(size, kBc5, false);
  switch (recipe.kind) {
    case RecordKind::kGround:
    case RecordKind::kFirstMaterial:
      return {color, normal, {half, kBc5, false}};
    case RecordKind::kSecondMaterial:
      if (!recipe.paths[kBaseColor].empty()) return {color, normal, {half, kBc7, false}};
      return {normal, {recipe.LeadingPath().empty() ? size : half, kBc7, false}};
    case RecordKind::kDetail:
    case RecordKind::kMetal:
      return {{size, kBc4, false}};
    case RecordKind::kClear:
      return {{size, kBc5, false}};
    default:
      return {{size, kBc7, recipe.is_color || recipe.kind == RecordKind::kMoon}};
  }
}

std::string EncodeBlocks(const Image& picture, Codec codec) {
  if (codec == kRgba8) return std::string(AsBytes(picture.cells));
  if (codec == kBc7) return EncodeBc7(picture);
  if (codec == kBc5) return EncodeBc5(picture);
  // A block of BC5 is one of BC4 for red, and then one for green.
  const std::string pairs = EncodeBc5(picture);
  std::string reds;
  for (size_t at = 0; at < pairs.size(); at += kBlockBytes) reds.append(pairs, at, kBlockBytes / 2);
  return reds;
}

class RecordWriter {
 public:
  RecordWriter(std::vector<Slot> slots, const ProgressCallback& on_progress)
      : slots_(std::move(slots)), on_progress_(on_progress) {
    PutWord(bytes_, slots_.size());
  }

  // Fills the next slot. Levels that are larger than it are left out.
  absl::Status Add(const std::vector<Image>& levels) {
    const Slot& slot = slots_[added_];
    PutWords(bytes_, slot.size.x, slot.size.y, slot.is_color, slot.codec, slot.LevelCount());
    for (const Image& level : std::span(levels).last(slot.LevelCount())) {
      PutWord(bytes_, LevelBytes({level.width, level.height}, slot.codec, 0));
      KILN_RETURN_IF_ERROR(Encode(level, slot.codec));
    }
    ++added_;
    return absl::OkStatus();
  }

  std::string Finish() { return std::move(bytes_); }

 private:
  // Encodes in bands, so that a large picture shows progress.
  absl::Status Encode(const Image& level, Codec codec) {
    constexpr int kBandRows = 64 * kBlockSide;
    for (int top = 0; top < level.height; top += kBandRows) {
      Image band(level.width, std::min(kBandRows, level.height - top));
      std::copy_n(&level.at(0, top), band.cells.size(), band.cells.begin());
      bytes_ += EncodeBlocks(band, codec);
      KILN_RETURN_IF_ERROR(on_progress_(static_cast<double>(added_) / static_cast<double>(slots_.size())));
    }
    return absl::OkStatus();
  }

  std::vector<Slot> slots_;
  const ProgressCallback& on_progress_;
  size_t added_ = 0;
  std::string bytes_;
};

std::vector<Image> ModelLevels(const Recipe& recipe, Image picture, glm::ivec2 size) {
  // The least alpha that the cut keeps.
  int least_kept = 0;
  while (recipe.cutoff && least_kept < 256 && static_cast<float>(least_kept) / 255 < *recipe.cutoff)
    ++least_kept;
  // This comes before stretching, which would mix in what is cut away.
  if (least_kept > 0) BleedColor(picture, least_kept);
  const TextureUse use = !recipe.is_views  ? (recipe.is_color ? TextureUse::kColor : TextureUse::kData)
                         : recipe.is_color ? TextureUse::kCutOut
                                           : TextureUse::kDataAndDepth;
  std::vector<Image> levels = BuildMipmaps(Resampled(std::move(picture), size.x, size.y, Edges::kClamp), use);
  KeepCoverage(levels, least_kept);
  return levels;
}

std::vector<Image> LoneLevels(RecordKind kind, Image picture, glm::ivec2 size) {
  if (kind == RecordKind::kDetail) {
    for (Rgba& texel : picture.cells) texel.r = static_cast<uint8_t>((texel.r + texel.g + texel.b) / 3);
  }
  return BuildMipmaps(Resampled(std::move(picture), size.x, size.y, Edges::kClamp),
                      kind == RecordKind::kMoon ? TextureUse::kColor : TextureUse::kData);
}

void Bend(Image& normals, float scale) {
  // A normal must not lie quite flat, so that its third component can be worked out.
  constexpr float kMostTilt = 0.98F;
  for (Rgba& texel : normals.cells) {
    const glm::vec2 tilt = (glm::vec2(texel.r, texel.g) / 127.5F - 1.0F) * std::min(scale, 1e6F);
    const glm::vec2 share = tilt * (0.5F * kMostTilt / std::max(glm::length(tilt), kMostTilt)) + 0.5F;
    texel = {ToLevel(share.x), ToLevel(share.y), 0, 255};
  }
}

absl::Status AddSurface(const Recipe& recipe, Sources sources, glm::ivec2 size, RecordWriter& writer) {
  const bool is_ground = recipe.kind == RecordKind::kGround;
  const auto take = [&](SurfaceMap map) {
    const uint8_t absent = map == kHeight && !is_ground ? kAbsentMaterialHeight : kAbsent[map];
    if (sources[map].cells.empty()) return Image(size.x, size.y, {absent, absent, 0, 255});
    return Resampled(std::move(sources[map]), size.x, size.y, is_ground ? Edges::kWrap : Edges::kClamp);
  };
  // Puts the red of `map` into one channel.
  const auto with = [&](Image picture, uint8_t Rgba::*channel, SurfaceMap map) {
    const Image source = take(map);
    for (size_t i = 0; i < picture.cells.size(); ++i) picture.cells[i].*channel = source.cells[i].r;
    return picture;
  };
  if (!recipe.paths[kBaseColor].empty()) {
    KILN_RETURN_IF_ERROR(writer.Add(BuildMipmaps(
        is_ground ? with(take(kBaseColor), &Rgba::a, kHeight) : take(kBaseColor), TextureUse::kColor)));
  }
  Image normals = take(kNormal);
  if (!is_ground) Bend(normals, recipe.normal_scale);
  KILN_RETURN_IF_ERROR(writer.Add(BuildMipmaps(std::move(normals), TextureUse::kData)));
  Image surface = with(take(kRoughness), &Rgba::g, kOcclusion);
  if (recipe.kind == RecordKind::kSecondMaterial) {
    surface = with(with(std::move(surface), &Rgba::b, kHeight), &Rgba::a, kDampMap);
    const int damp = ToLevel(recipe.damp);
    for (Rgba& texel : surface.cells) texel.a = static_cast<uint8_t>(texel.a * damp / 255);
  }
  return writer.Add(BuildMipmaps(std::move(surface), TextureUse::kData));
}

absl::Status AddPictures(const Recipe& recipe, Sources sources, glm::ivec2 size, RecordWriter& writer) {
  if (MapsOf(recipe.kind).size() > 1) return AddSurface(recipe, std::move(sources), size, writer);
  Image& picture = sources[kBaseColor];
  if (recipe.kind == RecordKind::kModel) return writer.Add(ModelLevels(recipe, std::move(picture), size));
  return writer.Add(LoneLevels(recipe.kind, std::move(picture), size));
}

}  // namespace

glm::ivec2 MadeSize(const Recipe& recipe, glm::ivec2 source, int ground_side) {
  if (recipe.kind == RecordKind::kGround) return glm::ivec2(ground_side);
  return glm::max((source + kBlockSide - 1) / kBlockSide, 1) * kBlockSide;
}

uint64_t RecordBytes(const Recipe& recipe, glm::ivec2 size) {
  uint64_t bytes = 4;
  for (const Slot& slot : SlotsOf(recipe, size)) {
    bytes += 20;
    for (int level = 0; level < slot.LevelCount(); ++level)
      bytes += 4 + LevelBytes(slot.size, slot.codec, level);
  }
  return bytes;
}

absl::StatusOr<std::string> MakeRecord(const Recipe& recipe, Sources sources, glm::ivec2 size,
                                       const ProgressCallback& on_progress) {
  RecordWriter writer(SlotsOf(recipe, size), on_progress);
  KILN_RETURN_IF_ERROR(AddPictures(recipe, std::move(sources), size, writer));
  return writer.Finish();
}

std::vector<StoredPicture> SplitPictures(std::string_view record) {
  ByteReader reader(record);
  std::vector<StoredPicture> pictures;
  for (uint32_t left = reader.Uint32(); left > 0; --left) {
    const uint32_t width = reader.Uint32();
    const uint32_t height = reader.Uint32();
    const uint32_t is_color = reader.Uint32();
    const uint32_t codec = reader.Uint32();
    const uint32_t levels = reader.Uint32();
    const bool is_known = codec == kRgba8 || codec == kBc4 || codec == kBc5 || codec == kBc7;
    if (std::min({width, height, levels}) == 0 || std::max(width, height) > limits::kPictureSide ||
        is_color > 1 || !is_known || levels > 32) {
      return {};
    }
    StoredPicture& picture = pictures.emplace_back(StoredPicture{{width, height}, codec});
    for (int level = 0; level < static_cast<int>(levels); ++level) {
      const std::string_view bytes = TakeText(reader);
      if (bytes.size() != LevelBytes(picture.size, codec, level)) return {};
      if (level == 0) picture.largest_level = bytes;
    }
  }
  return reader.is_at_end() ? pictures : std::vector<StoredPicture>();
}

absl::StatusOr<Image> DecodeFirstPicture(std::string_view record) {
  const std::vector<StoredPicture> pictures = SplitPictures(record);
  if (pictures.empty() || pictures[0].codec == kBc4 || pictures[0].codec == kBc5) {
    return absl::InvalidArgumentError("the record holds no colour picture");
  }
  const auto& [size, codec, bytes] = pictures[0];
  if (codec == kBc7) return DecodeBc7(bytes, size.x, size.y);
  Image picture(size.x, size.y);
  std::memcpy(picture.cells.data(), bytes.data(), bytes.size());
  return picture;
}

}  // namespace kiln::art
