// Tiled cuts a picture into tiles of one size, and has one offset for each tileset. Each sprite therefore
// gets a tileset and a picture of its own, rather than a share of the atlas's pages.
#include "formats/tiled/tileset_writer.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/picture/picture.h"
#include "image/blit.h"
#include "render/bake/ground.h"

namespace kiln::tiled {
namespace {

std::string XmlAttribute(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string PropertyXml(int indent, std::string_view name, std::string_view type, std::string_view value) {
  return fmt::format("{:{}}<property name=\"{}\" type=\"{}\" value=\"{}\"/>\n", "", indent, name, type,
                     XmlAttribute(value));
}

// The tiles of one sprite, and where they lie in its picture.
class TileGrid {
 public:
  TileGrid(const PackedAtlas& atlas, const PackedSprite& sprite) : atlas_(atlas), sprite_(sprite) {
    // Every clip's first step comes before any later one. Those are the tiles that are painted, and so they
    // keep their ids when a clip grows or is added at the end.
    for (const PackedClip& clip : sprite.clips) AddStep(clip, 0);
    for (const PackedClip& clip : sprite.clips) {
      for (size_t step = 1; step < clip.steps.size(); ++step) AddStep(clip, step);
    }
    // With the anchor in the middle, a tile that is flipped stays where it was.
    const int reach = std::max(-window_.x, window_.right());
    window_ = {-reach, window_.y, 2 * reach, window_.height};
    // The picture is about square. A row has whole sets of facings, unless one set is too wide for that.
    const int count = static_cast<int>(tiles_.size());
    const int views = sprite.facts().frames;
    columns_ = std::clamp(
        static_cast<int>(std::ceil(std::sqrt(1.0 * count * window_.height / window_.width))), 1, count);
    if (sprite.facts().variants == 1 && views <= 8) columns_ = (columns_ + views - 1) / views * views;
    // A small set fills its last row, so that the palette shows no blank tile.
    while (count % columns_ != 0 && count <= 64) ++columns_;
  }

  glm::ivec2 PictureSize() const {
    return window_.size() * glm::ivec2(columns_, (static_cast<int>(tiles_.size()) + columns_ - 1) / columns_);
  }

  Image Draw() const {
    Image picture(PictureSize());
    for (int id = 0; id < std::ssize(tiles_); ++id) {
      const PackedFrame& frame = FrameOf(tiles_[id]);
      const glm::ivec2 at = glm::ivec2(id % columns_, id / columns_) * window_.size() +
                            AreaOf(frame).corner() - window_.corner();
      Paste(atlas_.MapsOf(frame)[AtlasMap::kLit], picture, at.x, at.y);
    }
    return picture;
  }

  // Tiled puts a tile's bottom left corner on that of its cell, but an object's bottom middle on its point,
  // and adds the same offset to both. So one tileset cannot suit both kinds of layer.
  std::string Xml(bool is_for_objects, const std::string& picture) const {
    const SpriteFacts& facts = sprite_.facts();
    const glm::ivec2 cell(std::lround(facts.projection.tile_width),
                          std::lround(std::abs(facts.projection.tile_height)));
    const glm::ivec2 offset = is_for_objects
                                  ? glm::ivec2(0, window_.bottom())
                                  : glm::ivec2(cell.x / 2 + window_.x, window_.bottom() - cell.y / 2);
    const glm::ivec2 size = PictureSize();
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<tileset version=\"1.8\" name=\"{}{}\" tilewidth=\"{}\" tileheight=\"{}\" tilecount=\"{}\" "
        "columns=\"{}\" "
        "objectalignment=\"bottom\">\n"
        " <tileoffset x=\"{}\" y=\"{}\"/>\n"
        " <grid orientation=\"{}\" width=\"{}\" height=\"{}\"/>\n"
        " <properties>\n{} </properties>\n"
        " <image source=\"{}\" width=\"{}\" height=\"{}\"/>\n",
        XmlAttribute(sprite_.name), is_for_objects ? " (objects)" : "", window_.width, window_.height,
        columns_ * (size.y / window_.height), columns_, offset.x, offset.y,
        facts.projection.yaw == Projection::kDiagonalYaw ? "isometric" : "orthogonal", cell.x,
        cell.y > 0 ? cell.y : cell.x, SharedProperties(), XmlAttribute(picture), size.x, size.y);
    for (int id = 0; id < std::ssize(tiles_); ++id) xml += TileXml(id);
    if (facts.wang && !is_for_objects) xml += WangSetXml(*facts.wang);
    return xml + "</tileset>\n";
  }

 private:
  struct GridTile {
    const PackedClip* clip;
    size_t step;
    int view;
  };

  const PackedFrame& FrameOf(const GridTile& tile) const {
    return atlas_.frames[tile.clip->frames[tile.view][tile.step]];
  }
  Rect AreaOf(const PackedFrame& frame) const {
    return Rect::At(frame.offset - frame.anchor, atlas_.MapsOf(frame).size());
  }

  void AddStep(const PackedClip& clip, size_t step) {
    first_ids_[&clip].push_back(static_cast<int>(tiles_.size()));
    for (int view = 0; view < std::ssize(clip.frames); ++view)
      window_ = Union(window_, AreaOf(FrameOf(tiles_.emplace_back(GridTile{&clip, step, view}))));
  }

  std::string SharedProperties() const {
    return PropertyXml(2, "anchor_x", "int", std::to_string(-window_.x)) +
           PropertyXml(2, "anchor_y", "int", std::to_string(-window_.y)) +
           (sprite_.is_twin ? PropertyXml(2, "bare", "bool", "true") : "") +
           PropertyXml(2, "ground", "bool", sprite_.facts().ground ? "true" : "false") +
           PropertyXml(2, "sprite", "string", sprite_.folder);
  }

  std::string TileXml(int id) const {
    const auto& [clip, step, view] = tiles_[id];
    std::string xml = fmt::format(" <tile id=\"{}\">\n  <properties>\n", id);
    if (!clip->name.empty()) xml += PropertyXml(3, "clip", "string", clip->name);
    // Tiled shows a later step's tile standing still, and these make a scene do the same.
    if (step > 0) {
      xml += PropertyXml(3, "clip_speed", "float", "0") +
             PropertyXml(3, "clip_start", "float", fmt::format("{:.6f}", clip->StartOf(step)));
    }
    const bool is_variant = sprite_.facts().variants > 1;
    xml += PropertyXml(3, is_variant ? "variant" : "facing", is_variant ? "int" : "string",
                       sprite_.ViewName(view));
    xml += "  </properties>\n";
    if (step == 0 && clip->steps.size() > 1) xml += AnimationXml(*clip, view);
    return xml + " </tile>\n";
  }

  // Tiled's durations are whole milliseconds. Rounding each step's end keeps the clip's length.
  std::string AnimationXml(const PackedClip& clip, int view) const {
    std::string xml = "  <animation>\n";
    for (size_t step = 0; step < clip.steps.size(); ++step) {
      const int64_t duration =
          std::llround(1000 * clip.StartOf(step + 1)) - std::llround(1000 * clip.StartOf(step));
      xml += fmt::format("   <frame tileid=\"{}\" duration=\"{}\"/>\n", first_ids_.at(&clip)[step] + view,
                         std::max<int64_t>(duration, 1));
    }
    return xml + "  </animation>\n";
  }

  // A Wang id lists the colours clockwise from the top edge, with a corner after each edge. On an isometric
  // map, the top edge is the north one.
  std::string WangSetXml(const Wang& wang) const {
    std::string xml = fmt::format(
        " <wangsets>\n  <wangset name=\"{}\" type=\"edge\" tile=\"0\">\n"
        "   <wangcolor name=\"Edge 0\" color=\"#3070ff\" tile=\"0\" probability=\"{:g}\"/>\n"
        "   <wangcolor name=\"Edge 1\" color=\"#ff7030\" tile=\"{}\" probability=\"{:g}\"/>\n",
        XmlAttribute(sprite_.name), 1 - wang.p, 15 * wang.per_combo, wang.p);
    for (int variant = 0; variant < sprite_.facts().variants; ++variant) {
      const auto color = [edges = variant / wang.per_combo](int side) { return 1 + (edges >> side & 1); };
      xml += fmt::format("   <wangtile tileid=\"{}\" wangid=\"{},0,{},0,{},0,{},0\"/>\n", variant,
                         color(kNorth), color(kEast), color(kSouth), color(kWest));
    }
    return xml + "  </wangset>\n </wangsets>\n";
  }

  const PackedAtlas& atlas_;
  const PackedSprite& sprite_;
  std::vector<GridTile> tiles_;
  // For each step of each clip, the id of its first view's tile.
  std::map<const PackedClip*, std::vector<int>> first_ids_;
  // What every tile covers, in texels from the anchor.
  Rect window_;
  int columns_ = 1;
};

absl::Status WriteTilesetsOf(const PackedSprite& sprite, const TileGrid& grid, OutputTree& outputs) {
  const std::string picture = fmt::format("tiles/{}.png", sprite.name);
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded("tiled/" + picture, EncodePng(grid.Draw())));
  KILN_RETURN_IF_ERROR(outputs.Write(fmt::format("tiled/tiles/{}.tsx", sprite.name),
                                     grid.Xml(/*is_for_objects=*/false, std::string(FileNameOf(picture)))));
  if (sprite.facts().ground) return absl::OkStatus();
  std::string way_up = "../";
  for (const char letter : sprite.name) way_up += letter == '/' ? "../" : "";
  return outputs.Write(fmt::format("tiled/objects/{}.tsx", sprite.name),
                       grid.Xml(/*is_for_objects=*/true, way_up + picture));
}

}  // namespace

absl::Status WriteTilesets(const PackedAtlas& atlas, OutputTree& outputs, Problems& problems) {
  for (const PackedSprite& sprite : atlas.sprites) {
    // A layer is worn by a body, and never placed by itself.
    if (sprite.facts().has_cut) continue;
    const TileGrid grid(atlas, sprite);
    const glm::ivec2 size = grid.PictureSize();
    if (std::max(size.x, size.y) > limits::kPictureSide ||
        int64_t{size.x} * size.y > limits::kPictureTexels) {
      problems.Error(
          "too-large", {},
          fmt::format(
              R"(the tileset of "{}" would need a picture of {}x{} px; bake it with fewer clips for Tiled)",
              sprite.name, size.x, size.y));
    } else {
      KILN_RETURN_IF_ERROR(WriteTilesetsOf(sprite, grid, outputs));
    }
  }
  return absl::OkStatus();
}

}  // namespace kiln::tiled
