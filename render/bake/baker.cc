#include "render/bake/baker.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

#include "render/bake/ground.h"
#include "render/bake/reduce.h"
#include "render/bake/subsample_renderer.h"
#include "render/core/camera.h"

namespace kiln {
namespace {

// Larger frames are drawn in windows of this many subsamples a side, so memory does not grow with them.
constexpr int kWindowSubsamples = 1024;
constexpr double kMinHeightRange = 0.01;

// Where the model lies on the screen in every facing, before anything is drawn.
struct Layout {
  std::vector<Rect> facings;
  // The frame holds all the facings and the origin.
  Rect frame;
  double lowest = 0;
  double highest = 0;
};

glm::dmat4 ModelToGame(const BakeOptions& options, int frame) {
  return glm::dmat4(FacingMatrix(frame, options.frames)) * options.placement;
}

// Takes game space to (screen x, screen y, height).
glm::dmat4 GameToScreen(const Projection& projection) {
  return glm::dmat3(glm::dvec3(projection.ToScreen({1, 0, 0}), 0),
                    glm::dvec3(projection.ToScreen({0, 1, 0}), 0),
                    glm::dvec3(projection.ToScreen({0, 0, 1}), 1));
}

Rect TexelsAround(const Box& box) {
  const glm::ivec2 low(glm::floor(box.low));
  return Rect::At(low, glm::ivec2(glm::ceil(box.high)) - low);
}

absl::StatusOr<Layout> LayOut(const Surface& surface, const BakeOptions& options) {
  std::vector<Box> boxes;
  Box all;
  all.Include({0, 0, 0});
  for (int frame = 0; frame < options.frames && !surface.parts.empty(); ++frame) {
    boxes.push_back(surface.Bounds(GameToScreen(options.projection) * ModelToGame(options, frame)));
    all.Include(boxes.back().low);
    all.Include(boxes.back().high);
  }
  const glm::dvec3 size = all.size();
  if (!(size.x <= kMaxFrameSide && size.y <= kMaxFrameSide &&
        size.x * size.y * options.frames <= kMaxSpriteTexels)) {
    return absl::OutOfRangeError(fmt::format(
        "its frames would be {:.6g}x{:.6g} px, and a sprite may have {} px a side and {} texels in all",
        std::ceil(size.x), std::ceil(size.y), kMaxFrameSide, kMaxSpriteTexels));
  }
  Layout layout{.frame = TexelsAround(all), .lowest = all.low.z, .highest = all.high.z};
  if (options.ground) layout.frame = CellWindow(options.projection);
  for (const Box& box : boxes) layout.facings.push_back(Intersection(TexelsAround(box), layout.frame));
  return layout;
}

struct Window {
  int frame;
  Rect texels;
};

std::vector<Window> SplitIntoWindows(const Layout& layout, int side) {
  std::vector<Window> windows;
  for (int frame = 0; frame < std::ssize(layout.facings); ++frame) {
    const Rect& all = layout.facings[frame];
    for (int y = all.y; y < all.bottom(); y += side) {
      for (int x = all.x; x < all.right(); x += side)
        windows.push_back({frame, Intersection({x, y, side, side}, all)});
    }
  }
  return windows;
}

void CutToCell(Sprite& sprite) {
  for (int y = 0; y < sprite.texels.height; ++y) {
    for (int x = 0; x < sprite.texels.width; ++x) {
      if (!IsInCell(sprite.projection, x % sprite.frame_width() - sprite.anchor.x, y - sprite.anchor.y)) {
        sprite.texels.at(x, y) = {};
      }
    }
  }
}

absl::Status DrawFrames(gl::Device& device, const Surface& surface, const BakeOptions& options,
                        const Layout& layout, const ProgressCallback& on_progress, Sprite& sprite) {
  const std::vector<Window> windows = SplitIntoWindows(layout, kWindowSubsamples / options.supersample);
  glm::ivec2 largest(1);
  for (const Window& window : windows) largest = glm::max(largest, window.texels.size());
  SubsampleRenderer renderer(device, surface, sprite.emissive_scale, largest * options.supersample,
                             options.back_mode == BackMode::kPeel);
  // The margin keeps every surface clear of the two depths that mean "nothing here".
  const double margin = 0.1 * (layout.highest - layout.lowest) + 0.1;
  const DepthRange depths{layout.lowest - margin, (layout.highest + margin) - (layout.lowest - margin)};

  Subsamples subsamples{.factor = options.supersample};
  double done = 0;
  for (const auto& [frame, window] : windows) {
    const Camera camera = Camera::Sheared(options.projection, window, depths);
    KILN_RETURN_IF_ERROR(CheckCamera(camera));
    subsamples.window = window;
    renderer.Render({camera, options.placement, FacingMatrix(frame, options.frames)}, subsamples);
    KILN_RETURN_IF_ERROR(device.CheckHealth());
    Reduce(subsamples, depths, sprite.anchor + glm::ivec2(frame * sprite.frame_width() + window.x, window.y),
           sprite);
    KILN_RETURN_IF_ERROR(on_progress(++done / static_cast<double>(windows.size())));
  }
  return absl::OkStatus();
}

}  // namespace

glm::dmat4 FitPlacement(const Box& bounds, double units) {
  const glm::dvec3 size = bounds.size();
  const double longest = std::max({size.x, size.y, size.z});
  return glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(longest > 0 ? units / longest : 1)),
                        -bounds.Foot());
}

void SpriteRanges::Include(const Surface& surface, const BakeOptions& options) {
  // The height has four decimals, so that sprite.json holds the very number that the heights were divided by.
  const double top = std::ceil(surface.Bounds(options.placement).high.y * 1e4 - 1e-2) / 1e4;
  height = std::max({height, top, kMinHeightRange});
  for (const Material& material : surface.materials) {
    if (material.emissive != glm::vec3(0)) emission = std::max(emission, material.emissive_strength);
  }
}

absl::StatusOr<Sprite> BakeWithin(gl::Device& device, const Surface& surface, const BakeOptions& options,
                                  const SpriteRanges& ranges, const ProgressCallback& on_progress) {
  KILN_ASSIGN_OR_RETURN(const Layout layout, LayOut(surface, options));
  Sprite sprite{{.projection = options.projection,
                 .frames = options.frames,
                 .anchor = -layout.frame.corner(),
                 .height_range = ranges.height,
                 .emissive_scale = ranges.emission,
                 .ground = options.ground},
                {layout.frame.width * options.frames, layout.frame.height}};
  KILN_RETURN_IF_ERROR(DrawFrames(device, surface, options, layout, on_progress, sprite));
  if (options.ground) CutToCell(sprite);
  return sprite;
}

std::optional<Rect> TightWindow(const Sprite& sprite) {
  const std::optional<Rect> covered = sprite.Coverage();
  if (!covered) return std::nullopt;
  return sprite.ground ? CellWindow(sprite.projection) : Union(*covered, {});
}

}  // namespace kiln
