#include "formats/sprite/reader.h"

#include <fmt/core.h>

#include "base/tree_path.h"
#include "formats/picture/picture.h"
#include "formats/sprite/description.h"
#include "formats/sprite/rules.h"

namespace kiln {
namespace {

class FolderReader {
 public:
  FolderReader(const InputTree& inputs, std::string folder, Problems& problems)
      : inputs_(inputs), folder_(std::move(folder)), problems_(problems) {}

  const SpriteDescription& description() const { return description_; }
  // json() may be called only if this is true.
  bool has_json() const { return document_ != nullptr; }
  JsonNode json() const { return document_->root(); }

  std::optional<DepthMap> ReadDepths() {
    if (!ReadDescription()) return std::nullopt;
    std::optional<Grid<uint16_t>> levels =
        ReadPicture<uint16_t>(sprite_.depth_range > 0 ? "depth.png" : "height.png");
    return levels ? std::optional(DepthMap{sprite_.facts(), *std::move(levels)}) : std::nullopt;
  }

  std::optional<Sprite> Read() {
    if (!ReadDescription()) return std::nullopt;
    bool whole = ReadMap("albedo.png", &SpriteTexel::albedo);
    whole = ReadMap("normal.png", &SpriteTexel::normal) && whole;
    whole = ReadMap("material.png", &SpriteTexel::material) && whole;
    whole = ReadMap("emissive.png", &SpriteTexel::emissive) && whole;
    whole = ReadMap("height.png", &SpriteTexel::height) && whole;
    whole = ReadMap("height_back.png", &SpriteTexel::height_back) && whole;
    if (description_.has_debris) whole = ReadMap("debris.png", &SpriteTexel::debris) && whole;
    if (sprite_.is_pixel_art) whole = ReadMap("lit.png", &SpriteTexel::lit) && whole;
    if (sprite_.depth_range > 0) whole = ReadMap("depth.png", &SpriteTexel::depth) && whole;
    if (sprite_.depth_range > 0) whole = ReadMap("depth_back.png", &SpriteTexel::depth_back) && whole;
    const auto note_shadow = [this](Rgba cell, SpriteTexel& texel) {
      texel.shadow = cell.a != 0;
      if (texel.shadow) sprite_.shadow_color = cell;
    };
    if (sprite_.shadow_color) whole = ReadMapWith<Rgba>("shadow.png", note_shadow) && whole;
    if (!sprite_.tints.empty()) whole = ReadMap("tint.png", &SpriteTexel::tint) && whole;
    const auto note_cut = [](Rgba cell, SpriteTexel& texel) {
      texel.is_behind_body = texel.covered() && cell.a == 0;
    };
    if (sprite_.has_cut) whole = ReadMapWith<Rgba>("cut.png", note_cut) && whole;
    ExpectAbsent(description_.has_debris, "debris.png", "has_debris", "bad-debris");
    ExpectAbsent(description_.has_twin, "bare/sprite.json", "bare", "bad-twin");
    if (!whole) return std::nullopt;
    CheckTexels(sprite_, description_.has_debris, folder_, problems_);
    return std::move(sprite_);
  }

 private:
  bool ReadDescription() {
    document_ = ReadJson(JoinPath(folder_, "sprite.json"), inputs_, problems_);
    if (!document_) return false;
    description_ = ReadSpriteJson(json().Required());
    sprite_ = {description_.facts};
    return true;
  }

  void ExpectAbsent(bool declared, const char* file, const char* key, ProblemCode code) const {
    if (declared || !inputs_.Contains(JoinPath(folder_, file))) return;
    json()[key].Error(
        code, fmt::format("{} is there, so this must be true; set it, or remove what is stale", file));
  }

  template <typename Cell>
  bool ReadMap(const char* name, Cell SpriteTexel::*member) {
    return ReadMapWith<Cell>(name, [member](Cell cell, SpriteTexel& texel) { texel.*member = cell; });
  }

  template <typename Cell>
  std::optional<Grid<Cell>> ReadPicture(const char* name) const {
    const std::string path = JoinPath(folder_, name);
    const std::optional<std::string> bytes = inputs_.Read(path, problems_);
    if (!bytes) return std::nullopt;
    absl::StatusOr<Grid<Cell>> map = DecodeExactPng<Cell>(*bytes);
    if (!map.ok()) {
      problems_.Error(CodeOfPictureError(map.status()), {path}, "the picture " + MessageOf(map.status()));
      return std::nullopt;
    }
    const glm::ivec2 size = description_.frame_size * glm::ivec2(sprite_.frames, 1);
    if (size.x == 0 || size.y == 0) return std::nullopt;
    if (glm::ivec2(map->width, map->height) != size) {
      problems_.Error(
          "wrong-size", {path},
          fmt::format(
              "it is {}x{}, but sprite.json's frame_w, frames and frame_h make {}x{}; bake the sprite again",
              map->width, map->height, size.x, size.y));
      return std::nullopt;
    }
    return *std::move(map);
  }

  template <typename Cell>
  bool ReadMapWith(const char* name, const auto& store) {
    const std::optional<Grid<Cell>> map = ReadPicture<Cell>(name);
    if (!map) return false;
    if (sprite_.texels.cells.empty()) sprite_.texels = {map->width, map->height};
    for (size_t i = 0; i < map->cells.size(); ++i) store(map->cells[i], sprite_.texels.cells[i]);
    return true;
  }

  const InputTree& inputs_;
  std::string folder_;
  Problems& problems_;
  std::unique_ptr<JsonDocument> document_;
  SpriteDescription description_;
  Sprite sprite_;
};

void CompareDescriptions(const FolderReader& own, const FolderReader& twin) {
  const std::string name = own.description().name + "_bare";
  if (twin.description().name != name) {
    twin.json()["name"].Error("bad-twin", fmt::format("it must be \"{}\"", name));
  }
  if (twin.description().has_twin) {
    twin.json()["bare"].Error("bad-twin", "a twin has no twin of its own; remove this");
  }
  if (twin.description().has_debris) {
    twin.json()["has_debris"].Error("bad-twin", "nothing of a twin vanishes; remove this and debris.png");
  }
}

}  // namespace

std::optional<SetMember> ReadSprite(const InputTree& inputs, const std::string& folder, Problems& problems) {
  FolderReader own(inputs, folder, problems);
  FolderReader twin(inputs, JoinPath(folder, "bare"), problems);
  std::optional<Sprite> sprite = own.Read();
  std::optional<Sprite> bare = own.description().has_twin ? twin.Read() : std::nullopt;
  if (twin.has_json()) CompareDescriptions(own, twin);
  if (!sprite) return std::nullopt;
  CheckGround(*sprite, {JoinPath(folder, "albedo.png")}, Severity::kError, problems);
  if (bare) CheckTwin(*sprite, *bare, JoinPath(folder, "bare"), problems);
  return SetMember{*std::move(sprite), std::move(bare)};
}

std::optional<DepthMap> ReadDepthMap(const InputTree& inputs, const std::string& folder, Problems& problems) {
  return FolderReader(inputs, folder, problems).ReadDepths();
}

}  // namespace kiln
