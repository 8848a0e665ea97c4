#include "formats/aseprite/flatten.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "formats/aseprite/blend.h"

namespace kiln::aseprite {
namespace {

constexpr int kRoot = -1;

class Flattener {
 public:
  Flattener(const Document& document, const Frame& frame)
      : document_(document), layers_(document.layers), frame_(frame) {}

  Image Draw() const {
    Image canvas(document_.size.x, document_.size.y);
    const auto is_shown_background = [](const Layer& layer) {
      return layer.is_background && layer.is_visible;
    };
    if (document_.color_mode == ColorMode::kIndexed && std::ranges::any_of(layers_, is_shown_background))
      std::ranges::fill(canvas.cells, (*frame_.palette)[document_.transparent_index]);
    DrawGroup(kRoot, canvas);
    return canvas;
  }

 private:
  bool IsShown(int layer) const {
    return layer == kRoot ||
           (layers_[layer].is_visible && !layers_[layer].is_reference && IsShown(layers_[layer].parent));
  }

  // Returns a group's layers to draw, from the back. Unless groups are composed, all count as the root's.
  std::vector<int> DrawingOrder(int group) const {
    // Hidden layers count too when a z-index moves a cel, and nothing moves behind the background.
    std::vector<std::tuple<bool, int, int, int>> ranks;
    for (int i = 0; i < std::ssize(layers_); ++i) {
      if (document_.composes_groups && layers_[i].parent != group) continue;
      const int z_index = frame_.cels.contains(i) ? frame_.cels.at(i).z_index : 0;
      ranks.emplace_back(!layers_[i].is_background, std::ssize(ranks) + z_index, z_index, i);
    }
    std::ranges::sort(ranks);
    std::vector<int> order;
    for (const auto& [is_in_front, place, z_index, layer] : ranks) {
      if (IsShown(layer)) order.push_back(layer);
    }
    return order;
  }

  void DrawGroup(int group, Image& canvas) const {
    for (const int index : DrawingOrder(group)) {
      const Layer& layer = layers_[index];
      if (frame_.cels.contains(index)) DrawCel(frame_.cels.at(index), layer, canvas);
      if (layer.kind != Layer::Kind::kGroup || !document_.composes_groups) continue;
      Image apart(canvas.width, canvas.height);
      DrawGroup(index, apart);
      std::ranges::transform(canvas.cells, apart.cells, canvas.cells.begin(), [&](Rgba below, Rgba above) {
        return Blend(layer.blend_mode, below, above, layer.opacity);
      });
    }
  }

  void DrawCel(const Cel& cel, const Layer& layer, Image& canvas) const {
    const Tileset* tileset = cel.tiles ? &document_.tilesets.at(layer.tileset) : nullptr;
    const auto end = [&](int start, int64_t length, int limit) {
      return std::min<int64_t>(start + length, limit);
    };
    const int64_t width = tileset ? int64_t{cel.tiles->width} * tileset->tile_size.x : cel.pixels->width;
    const int64_t height = tileset ? int64_t{cel.tiles->height} * tileset->tile_size.y : cel.pixels->height;
    const int opacity = MultiplyLevels(cel.opacity, layer.opacity);
    for (int y = std::max(cel.position.y, 0); y < end(cel.position.y, height, canvas.height); ++y) {
      for (int x = std::max(cel.position.x, 0); x < end(cel.position.x, width, canvas.width); ++x) {
        const glm::ivec2 at = glm::ivec2(x, y) - cel.position;
        const Rgba color = tileset ? TileColorAt(*cel.tiles, *tileset, at) : ColorAt(*cel.pixels, at);
        canvas.at(x, y) = Blend(layer.blend_mode, canvas.at(x, y), color, opacity);
      }
    }
  }

  Rgba TileColorAt(const Grid<Tile>& tiles, const Tileset& tileset, glm::ivec2 at) const {
    const glm::ivec2 size = tileset.tile_size;
    const Tile& tile = tiles.at(at.x / size.x, at.y / size.y);
    glm::ivec2 within = at % size;
    if (tile.flips_x) within.x = size.x - 1 - within.x;
    if (tile.flips_y) within.y = size.y - 1 - within.y;
    if (tile.is_transposed) std::swap(within.x, within.y);
    // Transposing a tile that is not square leaves part of its cell empty.
    if (within.x >= size.x || within.y >= size.y) return {};
    if (std::cmp_greater_equal(tile.index, tileset.pixels.height / size.y)) return {};
    return ColorAt(tileset.pixels, {within.x, tile.index * size.y + within.y});
  }

  Rgba ColorAt(const Pixels& pixels, glm::ivec2 at) const {
    const size_t index = static_cast<size_t>(at.y) * pixels.width + at.x;
    const auto* pixel = reinterpret_cast<const uint8_t*>(pixels.bytes.data()) +
                        index * static_cast<int>(document_.color_mode);
    if (document_.color_mode == ColorMode::kRgba) return {pixel[0], pixel[1], pixel[2], pixel[3]};
    if (document_.color_mode == ColorMode::kGray) return {pixel[0], pixel[0], pixel[0], pixel[1]};
    return *pixel == document_.transparent_index ? Rgba() : (*frame_.palette)[*pixel];
  }

  const Document& document_;
  const std::vector<Layer>& layers_;
  const Frame& frame_;
};

}  // namespace

Image FlattenFrame(const Document& document, int frame) {
  return Flattener(document, document.frames[frame]).Draw();
}

int64_t TexelsToBlend(const Document& document) {
  const int64_t canvas = int64_t{document.size.x} * document.size.y;
  const int64_t groups =
      document.composes_groups ? std::ranges::count(document.layers, Layer::Kind::kGroup, &Layer::kind) : 0;
  int64_t texels = 0;
  for (const Frame& frame : document.frames) {
    // Each group also goes through all of the layers.
    texels += groups * (canvas + std::ssize(document.layers));
    for (const auto& [layer, cel] : frame.cels) {
      texels += cel.tiles ? canvas : std::min(canvas, int64_t{cel.pixels->width} * cel.pixels->height);
    }
  }
  return texels;
}

}  // namespace kiln::aseprite
