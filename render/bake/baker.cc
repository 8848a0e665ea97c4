#include "render/bake/baker.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "render/bake/ground.h"
#include "render/bake/reduce.h"
#include "render/bake/subsample_renderer.h"
#include "render/core/camera.h"
#include "render/pixel/painter.h"

namespace kiln {
namespace {

// Larger frames are drawn in windows of this many subsamples a side, so memory does not grow with them.
constexpr int kWindowSubsamples = 1024;
constexpr double kMinHeightRange = 0.01;

std::vector<Rect> SplitIntoWindows(const Rect& all, int side) {
  std::vector<Rect> windows;
  for (int y = all.y; y < all.bottom(); y += side) {
    for (int x = all.x; x < all.right(); x += side) windows.push_back(Intersection({x, y, side, side}, all));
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

std::optional<SubsampleRenderer::PixelExtras> ExtrasFor(const Surface& surface, const BakeOptions& options) {
  if (options.paints == nullptr) return std::nullopt;
  SubsampleRenderer::PixelExtras extras{
      .texel_size = 1 / (options.projection.Scale() * glm::length(options.placement[0]))};
  for (const Material& material : surface.materials)
    extras.pinned_regions.push_back(options.paints->PinnedRegionOf(material) + 1);
  return extras;
}

// Draws the facings of one surface into a sprite.
class FacingDrawer {
 public:
  FacingDrawer(gl::Device& device, const Surface& surface, const BakeOptions& options,
               const ScreenLayout& layout, Sprite& sprite)
      : device_(device),
        surface_(surface),
        options_(options),
        layout_(layout),
        sprite_(sprite),
        renderer_(device, surface, sprite.emissive_scale, LargestWindow() * options.supersample,
                  options.back_mode == BackMode::kPeel, ExtrasFor(surface, options)) {
    // The margin keeps every surface clear of the two depths that mean "nothing here".
    const double margin = 0.1 * (layout.highest - layout.lowest) + 0.1;
    depths_ = {layout.lowest - margin, (layout.highest + margin) - (layout.lowest - margin)};
  }

  absl::Status Draw(int frame, std::span<const pixel::Snap> snaps, const ProgressCallback& on_progress) {
    std::vector<glm::vec3> offsets(snaps.size());
    std::ranges::transform(snaps, offsets.begin(), &pixel::Snap::offset);
    if (!offsets.empty()) renderer_.MoveBones(offsets);
    std::optional<pixel::Painter> painter;
    if (options_.paints != nullptr) painter.emplace(*options_.paints, layout_.facings[frame], sprite_);
    const std::vector<Rect> windows = SplitIntoWindows(layout_.facings[frame], WindowSide());
    for (size_t i = 0; i < windows.size(); ++i) {
      const Camera camera = Camera::Sheared(options_.projection, windows[i], depths_);
      KILN_RETURN_IF_ERROR(CheckCamera(camera));
      subsamples_.window = windows[i];
      KILN_RETURN_IF_ERROR(painter ? AddToPainter(camera, frame, *painter) : DrawSmooth(camera, frame));
      KILN_RETURN_IF_ERROR(on_progress(static_cast<double>(i + 1) / static_cast<double>(windows.size())));
    }
    if (painter) Paint(frame, snaps, *painter);
    if (options_.shadow) DrawShadow(frame);
    return device_.CheckHealth();
  }

 private:
  int WindowSide() const { return kWindowSubsamples / options_.supersample; }

  glm::ivec2 LargestWindow() const {
    glm::ivec2 largest(1);
    for (const Rect& facing : layout_.facings) largest = glm::max(largest, facing.size());
    return glm::min(largest, WindowSide());
  }

  SubsampleRenderer::View ViewOf(const Camera& camera, int frame) const {
    return {camera, options_.placement, FacingMatrix(frame, options_.frames)};
  }

  absl::Status DrawSmooth(const Camera& camera, int frame) {
    const SubsampleRenderer::View view = ViewOf(camera, frame);
    // Tints are found in the subsamples themselves.
    const bool has_tints = !sprite_.tints.empty();
    if (has_tints) renderer_.Render(view, subsamples_);
    const Grid<TexelSums> sums = has_tints ? SumTexels(subsamples_) : renderer_.RenderSums(view, subsamples_);
    KILN_RETURN_IF_ERROR(device_.CheckHealth());
    Reduce(sums, options_.supersample, camera, frame, sprite_);
    if (has_tints) MarkTints(subsamples_, tints_, frame, sprite_);
    return absl::OkStatus();
  }

  absl::Status AddToPainter(const Camera& camera, int frame, pixel::Painter& painter) {
    renderer_.Render(ViewOf(camera, frame), subsamples_);
    KILN_RETURN_IF_ERROR(device_.CheckHealth());
    painter.Add(subsamples_, camera, tints_);
    return absl::OkStatus();
  }

  void Paint(int frame, std::span<const pixel::Snap> snaps, pixel::Painter& painter) {
    const Camera camera = Camera::Sheared(options_.projection, layout_.frame, depths_);
    const pixel::ShadowMap shadows(renderer_, surface_, ViewOf(camera, frame), options_.ToLight());
    painter.Finish(frame, {options_.ToLight(), camera.back, shadows, options_.ground}, snaps);
  }

  void DrawShadow(int frame) {
    const int factor = options_.supersample;
    for (const Rect& window : SplitIntoWindows(layout_.shadows[frame], WindowSide())) {
      const Camera camera = Camera::Sheared(options_.projection, window, depths_);
      SubsampleRenderer::View view = ViewOf(camera, frame);
      view.placement = options_.ShadowPlacement(frame);
      const Grid<float> depths = renderer_.RenderDepths(view, window.size() * factor);
      Grid<int> counts(window.size());
      for (int y = 0; y < depths.height; ++y) {
        for (int x = 0; x < depths.width; ++x) {
          if (depths.at(x, y) == 0 || 2 * ++counts.at(x / factor, y / factor) < factor * factor) continue;
          const glm::ivec2 place = sprite_.anchor + window.corner() + glm::ivec2(x, y) / factor;
          sprite_.at(frame, place.x, place.y).shadow = true;
        }
      }
    }
  }

  gl::Device& device_;
  const Surface& surface_;
  const BakeOptions& options_;
  const ScreenLayout& layout_;
  Sprite& sprite_;
  SubsampleRenderer renderer_;
  TintFinder tints_{options_.tint_rules};
  DepthRange depths_;
  Subsamples subsamples_{.factor = options_.supersample};
};

SpriteFacts FactsOf(const BakeOptions& options, const SpriteRanges& ranges, const Rect& frame) {
  constexpr Rgba kBlack{.a = 255};
  const Rgba darkest =
      options.paints != nullptr ? pixel::NearestColor(kBlack, options.paints->palette) : kBlack;
  return {.projection = options.projection,
          .frames = options.frames,
          .anchor = -frame.corner(),
          .height_range = ranges.height,
          .emissive_scale = ranges.emission,
          .ground = options.ground,
          .is_pixel_art = options.paints != nullptr,
          .depth_range = ranges.depth,
          .shadow_color = options.shadow ? std::optional(darkest) : std::nullopt,
          .tints = options.tints};
}

// Rounds up to four decimals, so that sprite.json holds the very number that the maps were divided by.
double RoundedRange(double range) { return std::max(std::ceil(range * 1e4 - 1e-2) / 1e4, kMinHeightRange); }

}  // namespace

void SpriteRanges::Include(const Surface& surface, const BakeOptions& options) {
  const Box bounds = surface.Bounds(options.placement);
  height = std::max(height, RoundedRange(bounds.high.y + options.drift / options.projection.Scale()));
  if (!options.projection.HeightGivesPosition() && !surface.parts.empty())
    depth = std::max(depth, RoundedRange(glm::length(glm::max(-bounds.low, bounds.high))));
  for (const Material& material : surface.materials) {
    if (material.emissive != glm::vec3(0)) emission = std::max(emission, material.emissive_strength);
  }
}

absl::StatusOr<Sprite> BakeWithin(gl::Device& device, const Surface& surface, const BakeOptions& options,
                                  const SpriteRanges& ranges, const ProgressCallback& on_progress,
                                  const pixel::Steadier* steadier) {
  KILN_ASSIGN_OR_RETURN(const ScreenLayout layout, LayOut(surface, options));
  Sprite sprite{FactsOf(options, ranges, layout.frame),
                {layout.frame.width * options.frames, layout.frame.height}};
  FacingDrawer drawer(device, surface, options, layout, sprite);
  for (int frame = 0; frame < std::ssize(layout.facings); ++frame) {
    KILN_RETURN_IF_ERROR(
        drawer.Draw(frame, steadier != nullptr ? steadier->SnapsOf(frame) : std::vector<pixel::Snap>(),
                    [&](double done) { return on_progress((frame + done) / options.frames); }));
  }
  if (options.ground) CutToCell(sprite);
  return sprite;
}

std::optional<Rect> TightWindow(const Sprite& sprite) {
  const std::optional<Rect> covered = sprite.Coverage();
  if (!covered) return std::nullopt;
  if (sprite.ground) return CellWindow(sprite.projection);
  Rect window = Union(*covered, {});
  for (int frame = 0; frame < sprite.frames && sprite.shadow_color; ++frame) {
    const auto is_shaded = [&](int x, int y) { return sprite.FromAnchor(frame, {x, y}).shadow; };
    window = Union(window, BoundsWhere(sprite.Window(), is_shaded).value_or(window));
  }
  return window;
}

}  // namespace kiln
