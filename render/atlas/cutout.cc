#include "render/atlas/cutout.h"

#include <algorithm>

#include "image/blit.h"
#include "render/bake/atlas.h"
#include "render/bake/lit_view.h"

namespace kiln {
namespace {

using enum AtlasMap;

constexpr Rect kOneTexel{0, 0, 1, 1};

// A browser cuts 16-bit pictures to 8 bits, so a level is split over two channels.
Rgba SplitLevel(uint16_t level) {
  return {static_cast<uint8_t>(level >> 8), static_cast<uint8_t>(level), 0, 255};
}

void DropBlackMaps(AtlasMaps& maps) {
  const auto is_black = [](Rgba texel) { return (texel.r | texel.g | texel.b) == 0; };
  for (size_t map = 1; map < maps.pictures.size(); ++map) {
    if (std::ranges::all_of(maps.pictures[map].cells, is_black) && map != static_cast<size_t>(kCut))
      maps.pictures[map] = {};
  }
}

}  // namespace

Cutout CutoutOf(const Sprite& sprite, int frame, bool with_screen_normals) {
  const std::optional<Rect> covered = sprite.Coverage(frame);
  const Rect area = covered ? covered->Moved(sprite.anchor) : kOneTexel;
  const Grid<SpriteTexel> texels = Cropped(sprite.texels, area.Moved({frame * sprite.frame_width(), 0}));
  Cutout cutout{.offset = area.corner()};
  const auto fill = [&](AtlasMap map, const auto& color_of) {
    cutout.maps[map] = Transformed(
        texels, [&](const SpriteTexel& texel) { return texel.covered() ? color_of(texel) : Rgba(); });
  };
  using Texel = const SpriteTexel&;
  fill(kLit, [shader = SpriteShader(sprite)](Texel texel) { return shader.Shade(texel); });
  fill(kAlbedo, [](Texel texel) { return texel.albedo; });
  fill(kNormal, [](Texel texel) { return texel.normal; });
  if (with_screen_normals)
    fill(kScreenNormal,
         [turn = ScreenNormals(sprite.projection)](Texel texel) { return turn.Of(texel.normal); });
  fill(kMaterial, [](Texel texel) { return texel.material; });
  if (sprite.emissive_scale > 0) fill(kEmissive, [](Texel texel) { return texel.emissive; });
  fill(kHeight, [](Texel texel) { return SplitLevel(texel.height); });
  fill(kHeightBack, [](Texel texel) { return SplitLevel(texel.height_back); });
  if (sprite.depth_range > 0) fill(kDepth, [](Texel texel) { return SplitLevel(texel.depth); });
  if (sprite.depth_range > 0) fill(kDepthBack, [](Texel texel) { return SplitLevel(texel.depth_back); });
  if (!sprite.tints.empty()) fill(kTint, [](Texel texel) { return texel.tint; });
  if (std::ranges::any_of(texels.cells, &SpriteTexel::debris))
    fill(kDebris, [](Texel texel) { return Rgba{texel.debris, texel.debris, texel.debris, 255}; });
  if (std::ranges::any_of(texels.cells, &SpriteTexel::is_behind_body)) {
    cutout.maps[kCut] = GridOf(area.size(), [&](int x, int y) {
      return texels.at(x, y).is_behind_body ? Rgba() : cutout.maps[kLit].at(x, y);
    });
  }
  DropBlackMaps(cutout.maps);
  return cutout;
}

Cutout ShadowCutoutOf(const Sprite& sprite, int frame) {
  const auto is_shaded = [&](int x, int y) { return sprite.at(frame, x, y).shadow; };
  const Rect area = BoundsWhere(Rect::At({0, 0}, sprite.Window().size()), is_shaded).value_or(kOneTexel);
  Cutout cutout{.offset = area.corner()};
  cutout.maps[kLit] = GridOf(area.size(), [&](int x, int y) {
    return is_shaded(area.x + x, area.y + y) ? *sprite.shadow_color : Rgba();
  });
  return cutout;
}

Cutout CutoutOf(const Sheet& sheet, int row, int frame) {
  const SheetOptions& options = sheet.options;
  const Rect cell = Rect::At(options.size * glm::ivec2(frame, row), options.size);
  const Rect area = BoundsWhere(cell, [&](int x, int y) {
                      return sheet.picture.at(x, y).a != 0;
                    }).value_or(kOneTexel.Moved(cell.corner()));
  Cutout cutout{.offset = area.corner() - cell.corner()};
  const Image picture =
      Transformed(Cropped(sheet.picture, area), [](Rgba texel) { return texel.a != 0 ? texel : Rgba(); });
  cutout.maps[kLit] = cutout.maps[kAlbedo] = picture;
  const auto glow_of = [&](Rgba texel) {
    const bool glows = !options.glow || std::ranges::count(*options.glow, KeyOfColor(texel), KeyOfColor) > 0;
    return glows ? texel : Rgba{.a = texel.a};
  };
  if (options.emissive > 0) cutout.maps[kEmissive] = Transformed(picture, glow_of);
  if (options.heights) {
    const bool are_depths = !options.projection.value_or(Projection()).HeightGivesPosition();
    cutout.maps[are_depths ? kDepth : kHeight] = GridOf(area.size(), [&](int x, int y) {
      return picture.at(x, y).a != 0 ? SplitLevel(sheet.heights.at(area.x + x, area.y + y)) : Rgba();
    });
  }
  DropBlackMaps(cutout.maps);
  return cutout;
}

}  // namespace kiln
