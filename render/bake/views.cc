#include "render/bake/views.h"

#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

#include "image/bleed.h"
#include "image/blit.h"
#include "image/color.h"
#include "render/bake/snapshot.h"

namespace kiln {
namespace {

constexpr int kMostSubsamples = 2048;

// Art packs have z up, and y where glTF has -z.
glm::vec3 ToPackAxes(const glm::vec3& gltf) { return {gltf.x, -gltf.z, gltf.y}; }
glm::dvec3 FromPackAxes(const glm::dvec3& pack) { return {pack.x, pack.z, -pack.y}; }

Camera CameraOfView(const ViewsLayout& layout, int view) {
  const double angle = 2 * std::numbers::pi * view / layout.views;
  return Camera::Orthographic({0, (layout.bottom + layout.top) / 2, 0},
                              FromPackAxes({-std::sin(angle), std::cos(angle), 0}), {0, 1, 0},
                              {layout.half_width, (layout.top - layout.bottom) / 2, layout.half_width});
}

void ReduceTexel(const Snapshot& snapshot, const Camera& camera, glm::ivec2 texel, ViewsPictures& tile) {
  const int factor = snapshot.samples.factor;
  const glm::vec3 towards = camera.back;
  glm::vec3 albedo(0);
  glm::vec3 normal = 1e-4F * towards;
  float nearness = 0;
  float count = 0;
  for (int y = texel.y * factor; y < (texel.y + 1) * factor; ++y) {
    for (int x = texel.x * factor; x < (texel.x + 1) * factor; ++x) {
      const size_t index = snapshot.samples.IndexOf(x, y);
      if (snapshot.samples.front[index] == 0) continue;
      albedo += snapshot.AlbedoAt(index);
      normal += snapshot.NormalAt(index);
      nearness += glm::dot(snapshot.PointAt(x, y), towards);
      ++count;
    }
  }
  if (count == 0) return;
  tile.color.at(texel) = ResolveCoverage({albedo, count}, factor * factor);
  Rgba& shape = tile.normal.at(texel) = EncodeLinear(ToPackAxes(glm::normalize(normal)) * 0.5F + 0.5F);
  // Depth is stored inverted until the tile is done, so that 0 can stand for no surface.
  shape.a = std::max(255 - ToLevel(0.5F - nearness / count / static_cast<float>(2 * camera.half_size.x)), 1);
}

// Where nothing is seen, the colours are the nearest seen, and the depth is the farthest.
ViewsPictures ReduceTile(const Snapshot& snapshot, const Camera& camera, glm::ivec2 size) {
  ViewsPictures tile{Image(size), Image(size)};
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) ReduceTexel(snapshot, camera, {x, y}, tile);
  }
  BleedColor(tile.color, 1);
  BleedColor(tile.normal, 1);
  for (Rgba& texel : tile.normal.cells) texel.a = 255 - texel.a;
  return tile;
}

}  // namespace

ViewsLayout ViewsLayout::Of(const Surface& surface, int views, int columns, int size) {
  const Box bounds = surface.Bounds();
  ViewsLayout layout{views, std::min(columns, views), {size, size}, 0, bounds.low.y, bounds.high.y};
  for (const Part& part : surface.parts) {
    for (const glm::dvec3 point : part.positions)
      layout.half_width = std::max(layout.half_width, std::hypot(point.x, point.z));
  }
  // The shorter side is halved while its texels stay about as fine, so that tiles stay whole down the levels.
  const glm::dvec2 extent(2 * layout.half_width, bounds.size().y);
  const int shorter = extent.x < extent.y ? 0 : 1;
  int& side = layout.tile[shorter];
  while (side % 8 == 0 && side / 2.0 * extent[1 - shorter] >= 0.85 * size * extent[shorter]) side /= 2;
  return layout;
}

absl::StatusOr<ViewsPictures> BakeViews(gl::Device& device, const Surface& surface, const ViewsLayout& layout,
                                        const ProgressCallback& on_progress) {
  const int factor = std::clamp(kMostSubsamples / std::max(layout.tile.x, layout.tile.y), 1, 4);
  SubsampleRenderer renderer(device, surface, /*emissive_scale=*/0, layout.tile * factor, /*peel=*/false);
  const glm::ivec2 size = layout.tile * glm::ivec2(layout.columns, layout.rows());
  ViewsPictures atlas{Image(size), Image(size.x, size.y, {128, 128, 255, 255})};
  for (int view = 0; view < layout.views; ++view) {
    const Camera camera = CameraOfView(layout, view);
    const Snapshot snapshot = TakeSnapshot(renderer, camera, layout.tile, factor);
    KILN_RETURN_IF_ERROR(device.CheckHealth());
    const ViewsPictures tile = ReduceTile(snapshot, camera, layout.tile);
    const glm::ivec2 corner = layout.tile * glm::ivec2(view % layout.columns, view / layout.columns);
    Paste(tile.color, atlas.color, corner.x, corner.y);
    Paste(tile.normal, atlas.normal, corner.x, corner.y);
    if (on_progress) KILN_RETURN_IF_ERROR(on_progress((view + 1.0) / layout.views));
  }
  return atlas;
}

}  // namespace kiln
