#include "jobs/scene/turntable.h"

#include <algorithm>

#include "jobs/scene/figures.h"

namespace kiln::scene {

Scene Turntable(Figure figure, bool with_floor) {
  constexpr glm::vec3 kFloor(0.10F, 0.115F, 0.14F);
  const Sprite& sprite = figure.first();
  const Projection projection = sprite.projection;
  const Rect window = sprite.Window();
  const double radius = std::max(-window.x, window.right()) / projection.px_per_unit + 1.2;
  const double height = 0.6 * sprite.height_range + 0.7;
  const auto range = static_cast<float>(2.2 * (radius + height));

  // The day is dimmed, so that the lamp shows against it.
  Scene scene{.sunlight = 0.4F, .skylight = 0.5F, .spill = 0.05F};
  scene.camera.points = {projection.ToGame({0, window.y + window.height / 2}, 0)};
  scene.lamps = {{.route = {.points = {{0, 0, height}}, .circle = radius, .seconds = 4.5},
                  .color = {1, 0.72F, 0.42F},
                  .intensity = static_cast<float>(2.2 + 0.8 * radius * radius),
                  .range = range,
                  .size = 0}};
  if (with_floor) {
    // A small second light marks where the first is.
    scene.lamps.push_back({.route = scene.lamps[0].route,
                           .color = {1, 0.8F, 0.5F},
                           .intensity = 1,
                           .range = 1.2F,
                           .glow = 16,
                           .shadows = false});
  }
  if (sprite.ground) {
    scene.ground = {{0}};
  } else {
    scene.placements = {{.variant = 0, .spin_seconds = Route().seconds}};
    if (with_floor) scene.ground = {{1}};
  }
  scene.figures.push_back(std::move(figure));
  scene.figures.push_back(PlainGround(kFloor, projection));
  return scene;
}

}  // namespace kiln::scene
