#include "render/sheets/effect_bake.h"

#include <fmt/core.h>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/numbers.h"
#include "image/blit.h"
#include "render/sheets/effect_take.h"

namespace kiln {
namespace {

constexpr int kDefaultSheetFps = 15;
// For engines that know no `self_lit`: glow then looks by night much as in 3D, and by day is not burnt out.
constexpr double kEmissive = 0.8;
// A texel glows if it keeps this share of its light at midnight.
constexpr float kGlowingShare = 0.6F;

// The instants that the frames show, in the effect's playback.
struct Timing {
  double At(int frame) const { return start + frame / fps; }

  double start;
  double fps;
  int frames;
};

Timing TimingOf(const EffectTake& take, double fps) {
  const double seconds = take.end() - take.start();
  if (!take.loops())
    return {take.start() + 0.5 / fps, fps, std::max(static_cast<int>(std::ceil(seconds * fps - 0.5)), 1)};
  const int frames = std::max(static_cast<int>(std::lround(seconds * fps)), 1);
  return {take.start(), frames / seconds, frames};
}

glm::ivec2 AnchorOf(const EffectTake& take, const Projection& projection) {
  return glm::round(projection.ToScreen({0, 0, take.anchor_height()}));
}

// Returns a take's bounds on the screen, with room for outlines.
Rect BoundsOf(const EffectTake& take, const Timing& timing, const Projection& projection) {
  constexpr double kFar = 1e6;
  Box2 box;
  box.Include(AnchorOf(take, projection));
  for (int frame = 0; frame < timing.frames; ++frame) {
    for (const EffectMesh& mesh : take.At(timing.At(frame)).meshes) {
      for (const glm::vec3& position : mesh.positions) box.Include(projection.ToScreen(position));
    }
  }
  const glm::ivec2 corner = glm::floor(glm::max(box.low, -kFar));
  return Rect::At(corner, glm::ivec2(glm::ceil(glm::min(box.high, kFar))) - corner).Grown(2);
}

// Shows whatever it is given, so that one instant's triangles serve several movies.
struct FixedGeometry : StageAnimation {
  StageFrame At(double /*seconds*/) const override { return frame; }

  StageFrame frame;
};

// One frame of one row, cut to what it covers.
struct Cel {
  // Its place on the screen. It is unset if the frame is clear.
  std::optional<Rect> area;
  Image picture;
  Gray8Image glows;
  // Levels above the anchor, or nothing if the sheet has no heights.
  Grid<float> heights;
};

float LightOf(const glm::vec4& texel) { return texel.r + texel.g + texel.b; }

// Draws a take by day, by night to find what glows, and for its depths.
class RowPainter {
 public:
  RowPainter(gl::Device& device, const EffectTake& take, const Rect& bounds, const SheetBake& bake)
      : device_(device), take_(take), bounds_(bounds), projection_(bake.stage.projection) {
    shown_.frame.focus = projection_.AtDepth(bounds.middle(), 0);
    std::vector<StageOptions> stages(bake.has_heights ? 3 : 2, bake.stage);
    stages[1].hour = 0;
    stages.back().draws_depths = bake.has_heights;
    for (const StageOptions& stage : stages)
      movies_.push_back(
          NewToonMovie(device, {{&shown_}}, {1, 1}, {bounds.size(), 1, /*transparent=*/true}, stage));
  }

  absl::StatusOr<Cel> Draw(double seconds) {
    shown_.frame.effects = take_.At(seconds);
    std::vector<Frame> drawn;
    const FrameSink keep = [&](Frame frame) {
      drawn.push_back(std::move(frame));
      return absl::OkStatus();
    };
    for (const auto& movie : movies_) KILN_RETURN_IF_ERROR(RenderFrames(device_, *movie, 0, 1, keep));
    const Image picture = ToneMapFrame(drawn[0]);
    const std::optional<Rect> covered =
        BoundsWhere(Rect::At({0, 0}, picture.size()), [&](int x, int y) { return picture.at(x, y).a > 0; });
    if (!covered) return Cel();
    const auto texel_of = [&](size_t movie, int x, int y) {
      return drawn[movie].texels.at(covered->x + x, covered->y + y);
    };
    Cel cel{covered->Moved(bounds_.corner()), Cropped(picture, *covered)};
    cel.glows = GridOf(covered->size(), [&](int x, int y) -> uint8_t {
      return LightOf(texel_of(1, x, y)) >= kGlowingShare * LightOf(texel_of(0, x, y)) ? 1 : 0;
    });
    if (drawn.size() > 2)
      cel.heights = GridOf(covered->size(), [&](int x, int y) { return HeightOf(texel_of(2, x, y)); });
    return cel;
  }

 private:
  // Where glows overlap, this is the mean of their heights, by how much each shows.
  float HeightOf(const glm::vec4& depth) const {
    if (depth.a <= 0) return 0;
    return static_cast<float>(StageDepthsOf(projection_).HeightAt(double{depth.r} / depth.a) -
                              take_.anchor_height() * projection_.DepthAxis().z);
  }

  gl::Device& device_;
  const EffectTake& take_;
  Rect bounds_;
  Projection projection_;
  FixedGeometry shown_;
  std::vector<std::unique_ptr<Movie>> movies_;
};

// Returns a range, in hundredths of a tile, that holds the height of every covered texel.
glm::dvec2 HeightRangeOf(const Grid<Cel>& cels) {
  glm::dvec2 range(0);
  for (const Cel& cel : cels.cells) {
    for (size_t i = 0; i < cel.heights.cells.size(); ++i) {
      const double height = cel.picture.cells[i].a > 0 ? cel.heights.cells[i] : 0;
      range = {std::min(range.x, height), std::max(range.y, height)};
    }
  }
  return glm::dvec2(std::floor(100 * range.x), std::floor(100 * range.y) + 1) / 100.0;
}

// Returns how far along the view a camera-facing quad must move to lift its lowest row out of the ground.
double ClearanceOf(int rows_below_anchor, const Projection& projection) {
  if (!projection.HeightGivesPosition()) return 0;
  return rows_below_anchor / projection.DownwardScale() / std::tan(glm::radians(projection.Pitch()));
}

// Lays the cels out in frames that have the size of `used`.
void Assemble(const Grid<Cel>& cels, const Rect& used, BakedSheet& baked) {
  Sheet& sheet = baked.sheet;
  const glm::ivec2 size = used.size() * glm::ivec2(sheet.options.frames, cels.height);
  sheet.picture = Image(size);
  baked.glows = Gray8Image(size);
  const std::optional<glm::dvec2> range = sheet.options.heights;
  if (range) sheet.heights = Gray16Image(size);
  for (int row = 0; row < cels.height; ++row) {
    for (int frame = 0; frame < sheet.options.frames; ++frame) {
      const Cel& cel = cels.at(frame, row);
      if (!cel.area) continue;
      const glm::ivec2 corner = glm::ivec2(frame, row) * used.size() + cel.area->corner() - used.corner();
      Paste(cel.picture, sheet.picture, corner.x, corner.y);
      Paste(cel.glows, baked.glows, corner.x, corner.y);
      if (!range) continue;
      const auto level_at = [&](int x, int y) -> uint16_t {
        const double share = (cel.heights.at(x, y) - range->x) / (range->y - range->x);
        return cel.picture.at(x, y).a > 0 ? std::lround(65535 * share) : 0;
      };
      Paste(GridOf(cel.picture.size(), level_at), sheet.heights, corner.x, corner.y);
    }
  }
}

class EffectBaker {
 public:
  EffectBaker(Performance performance, const SheetBake& bake)
      : bake_(bake), projection_(bake.stage.projection) {
    performance.holds_still = true;
    for (int row = 0; row < std::max(bake.facings, 1); ++row) {
      if (bake.facings > 0) performance.heading = FacingMatrix(row, bake.facings)[2];
      takes_.emplace_back(performance, projection_);
    }
  }

  absl::StatusOr<BakedSheet> Bake(gl::Device& device, const ProgressCallback& on_progress) {
    KILN_RETURN_IF_ERROR(ChooseTiming(on_progress));
    Grid<Cel> cels(timing_.frames, static_cast<int>(takes_.size()));
    for (int row = 0; row < cels.height; ++row) {
      RowPainter painter(device, takes_[row], bounds_[row], bake_);
      for (int frame = 0; frame < cels.width; ++frame) {
        KILN_RETURN_IF_ERROR(on_progress((row + 1.0 * frame / cels.width) / cels.height));
        KILN_ASSIGN_OR_RETURN(cels.at(frame, row), painter.Draw(timing_.At(frame)));
      }
    }
    return SheetOf(cels);
  }

 private:
  absl::Status ChooseTiming(const ProgressCallback& on_progress) {
    for (int fps = kDefaultSheetFps;; --fps) {
      timing_ = TimingOf(takes_.front(), bake_.fps.value_or(fps));
      bounds_.clear();
      Rect all;
      for (size_t row = 0; row < takes_.size() && timing_.frames <= bake_.most_width; ++row) {
        KILN_RETURN_IF_ERROR(on_progress(0));
        all = Union(all, bounds_.emplace_back(BoundsOf(takes_[row], timing_, projection_)));
      }
      const int64_t width = int64_t{timing_.frames} * std::max(all.width, 1);
      const int64_t height = std::ssize(takes_) * all.height;
      if (std::max(width, height) <= bake_.most_width && width * height <= bake_.most_texels)
        return absl::OkStatus();
      if (!bake_.fps && fps > kDefaultSheetFps / 3 && height <= bake_.most_width) continue;
      return absl::OutOfRangeError(
          fmt::format("{} frames of {}x{}{} pass a sheet's limit of {} pixels a side and {} in all; lower "
                      "--fps, --scale, --reach{} or --tile",
                      timing_.frames, all.width, all.height, takes_.size() > 1 ? " in each facing" : "",
                      bake_.most_width, bake_.most_texels, takes_.size() > 1 ? ", --facings" : ""));
    }
  }

  BakedSheet SheetOf(const Grid<Cel>& cels) const {
    const EffectTake& take = takes_.front();
    const glm::ivec2 anchor = AnchorOf(take, projection_);
    Rect used = Rect::At(anchor, {1, 1});
    int used_frames = 0;
    for (size_t i = 0; i < cels.cells.size(); ++i) {
      const std::optional<Rect>& area = cels.cells[i].area;
      if (!area) continue;
      used = Union(used, *area);
      used_frames = std::max(used_frames, static_cast<int>(i) % cels.width + 1);
    }
    if (used_frames == 0) return {};
    const double clearance = take.is_airborne() ? 0 : ClearanceOf(used.bottom() - anchor.y, projection_);
    BakedSheet baked{
        {{.frames = take.loops() ? timing_.frames : used_frames,
          .fps = Rounded(timing_.fps, 4),
          .size = used.size(),
          .anchor = anchor - used.corner(),
          .loop = take.loops(),
          .emissive = kEmissive,
          .is_self_lit = true,
          .rows = cels.height,
          .has_facings = bake_.facings > 0,
          .projection = projection_,
          .heights = bake_.has_heights ? std::optional(HeightRangeOf(cels)) : std::nullopt,
          .nudge = Rounded(std::min(DefaultNudge(Plane::kBillboard) + clearance, kFarthestNudge), 2),
          .mount = take.is_airborne() ? Mount::kHand : Mount::kFeet}}};
    Assemble(cels, used, baked);
    return baked;
  }

  const SheetBake& bake_;
  Projection projection_;
  std::deque<EffectTake> takes_;
  Timing timing_{};
  // There is one for each take.
  std::vector<Rect> bounds_;
};

}  // namespace

absl::StatusOr<BakedSheet> BakeEffect(gl::Device& device, const Performance& performance,
                                      const SheetBake& bake, const ProgressCallback& on_progress) {
  return EffectBaker(performance, bake).Bake(device, on_progress);
}

}  // namespace kiln
