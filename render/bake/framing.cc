#include "render/bake/framing.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

#include "render/bake/ground.h"

namespace kiln {
namespace {

// Returns the bounds of a placed surface in one facing, as screen x, screen y and the depth buffer's measure.
Box ScreenBounds(const Surface& surface, const BakeOptions& options, const glm::dmat4& placement, int frame) {
  const Projection& projection = options.projection;
  const glm::dvec3 depth = projection.DepthAxis();
  const glm::dmat4 game_to_screen = glm::dmat3(glm::dvec3(projection.ToScreen({1, 0, 0}), depth.x),
                                               glm::dvec3(projection.ToScreen({0, 1, 0}), depth.y),
                                               glm::dvec3(projection.ToScreen({0, 0, 1}), depth.z));
  return surface.Bounds(game_to_screen * (glm::dmat4(FacingMatrix(frame, options.frames)) * placement));
}

// Returns a box for each facing, and then one for each facing's shadow. It widens `all` to hold them.
std::vector<Box> MeasureFacings(const Surface& surface, const BakeOptions& options, Box& all) {
  std::vector<Box> boxes;
  all.Include({0, 0, 0});
  for (int i = 0; i < options.frames * (options.shadow ? 2 : 1) && !surface.parts.empty(); ++i) {
    const int frame = i % options.frames;
    boxes.push_back(ScreenBounds(surface, options,
                                 i == frame ? options.placement : options.ShadowPlacement(frame), frame));
    all.Include(boxes.back().low);
    all.Include(boxes.back().high);
  }
  return boxes;
}

Rect TexelsAround(const Box& box, double scale = 1) {
  const glm::ivec2 low(glm::floor(box.low * scale));
  return Rect::At(low, glm::ivec2(glm::ceil(box.high * scale)) - low);
}

}  // namespace

glm::dvec3 BakeOptions::ToLight() const {
  const glm::dvec2 angles = glm::radians(light);
  const glm::dvec3 level =
      projection.Right() * std::sin(angles.x) + projection.TowardsViewer() * std::cos(angles.x);
  return level * std::cos(angles.y) - projection.Down() * std::sin(angles.y);
}

glm::dmat4 BakeOptions::ShadowPlacement(int frame) const {
  // A light that is lower than this would cast a shadow of any length.
  constexpr double kLeastRise = 0.25;
  const glm::dvec3 to_light = glm::transpose(FacingMatrix(frame, frames)) * ToLight();
  glm::dmat4 flatten(1);
  flatten[1] = glm::dvec4(-to_light.x, 0, -to_light.z, 0) / std::max(to_light.y, kLeastRise);
  return flatten * placement;
}

glm::dmat4 FitPlacement(const Box& bounds, double units) {
  const glm::dvec3 size = bounds.size();
  const double longest = std::max({size.x, size.y, size.z});
  return glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(longest > 0 ? units / longest : 1)),
                        -bounds.Foot());
}

absl::StatusOr<ScreenLayout> LayOut(const Surface& surface, const BakeOptions& options) {
  Box all;
  const std::vector<Box> boxes = MeasureFacings(surface, options, all);
  const glm::dvec3 size = all.size();
  const int longest = options.paints != nullptr ? kMaxPixelFrameSide : kMaxFrameSide;
  if (!(size.x <= longest && size.y <= longest && size.x * size.y * options.frames <= kMaxSpriteTexels)) {
    return absl::OutOfRangeError(fmt::format(
        "its frames would be {:.6g}x{:.6g} px, and a sprite may have {} px a side and {} texels in all",
        std::ceil(size.x), std::ceil(size.y), longest, kMaxSpriteTexels));
  }
  // Pixel art draws thin parts a little thicker, and has its outline beyond that.
  const int line = options.paints != nullptr ? 1 : 0;
  const int slack = std::max(line, options.drift);
  ScreenLayout layout{
      .frame = TexelsAround(all).Grown(slack + line), .lowest = all.low.z, .highest = all.high.z};
  if (options.ground) layout.frame = CellWindow(options.projection);
  // The lines and shade at a ground tile's edge depend on what lies just beyond it.
  const Rect drawn = layout.frame.Grown(3 * line);
  for (int i = 0; i < std::ssize(boxes); ++i) {
    i < options.frames ? layout.facings.push_back(Intersection(TexelsAround(boxes[i]).Grown(slack), drawn))
                       : layout.shadows.push_back(
                             Intersection(TexelsAround(boxes[i]).Grown(2 * options.drift), layout.frame));
  }
  return layout;
}

Rect FitToCanvas(int count, const std::function<Surface(int)>& surface_of, glm::ivec2 size, int margin,
                 BakeOptions& options) {
  Box all;
  for (int i = 0; i < count; ++i) MeasureFacings(surface_of(i), options, all);
  const glm::dvec2 room = glm::max(size - 2 * margin, 2);
  double scale = std::min(room.x / all.size().x, room.y / all.size().y);
  if (!(scale > 0 && std::isfinite(scale))) return Rect::At(-size / 2, size);
  // The origin lies on a texel's corner, so each end may need up to a texel more.
  const double step = 1 - 0.1 / std::max(room.x, room.y);
  while (TexelsAround(all, scale).width > room.x || TexelsAround(all, scale).height > room.y) scale *= step;
  options.placement = glm::scale(glm::dmat4(1), glm::dvec3(scale)) * options.placement;
  const Rect used = TexelsAround(all, scale);
  return Rect::At(used.corner() - (size - used.size()) / 2, size);
}

}  // namespace kiln
