#include "render/sheets/effect_bake.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "image/blit.h"
#include "render/geometry/box.h"

namespace kiln {
namespace {

constexpr int kDefaultSheetFps = 15;
// With this emission, glow looks by night much as it does in 3D, and by day is not burnt out.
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

Timing TimingOf(const Vignette& vignette, double fps) {
  const Playback& playback = vignette.playback();
  const double lap = vignette.effect().repeat / vignette.effect().speed;
  if (lap <= 0) return {0.5 / fps, fps, std::max(static_cast<int>(std::ceil(playback.End() * fps - 0.5)), 1)};
  const int frames = std::max(static_cast<int>(std::lround(lap * fps)), 1);
  // It takes a later lap, over which the earlier ones' remains are playing too.
  return {playback.SecondsOf(0) + lap * std::ceil(playback.End() / lap), frames / lap, frames};
}

// Returns the caster's feet, or the first target's if all of the effect is on its targets.
glm::vec3 AnchorOf(const Vignette& vignette) {
  const bool is_on_targets = std::ranges::all_of(vignette.effect().layers, [](const Layer& layer) {
    return layer.cue.at == Anchor::kTarget || layer.cue.at == Anchor::kTargets ||
           layer.cue.at == Anchor::kRest;
  });
  return vignette.HomeOf(is_on_targets ? 1 : 0);
}

// Returns the effect's bounds on the screen, with room for outlines.
Rect BoundsOf(const Vignette& vignette, const Timing& timing, const Projection& projection) {
  constexpr double kFar = 1e6;
  Box2 box;
  box.Include(projection.ToScreen(AnchorOf(vignette)));
  for (int frame = 0; frame < timing.frames; ++frame) {
    const EffectGeometry geometry = vignette.playback().At(timing.At(frame));
    for (const PaletteMesh* mesh : {&geometry.solid, &geometry.glow}) {
      for (const glm::vec3& position : mesh->positions) box.Include(projection.ToScreen(position));
    }
  }
  const glm::ivec2 corner = glm::floor(glm::max(box.low, -kFar));
  return Rect::At(corner, glm::ivec2(glm::ceil(glm::min(box.high, kFar))) - corner).Grown(2);
}

class EffectAlone : public StageAnimation {
 public:
  EffectAlone(const Playback& playback, double start, glm::vec3 focus)
      : playback_(playback), start_(start), focus_(focus) {}

  StageFrame At(double seconds) const override {
    return {.focus = focus_, .effects = playback_.At(start_ + seconds)};
  }

 private:
  const Playback& playback_;
  double start_;
  glm::vec3 focus_;
};

struct EffectFrames {
  std::vector<Image> frames;
  std::vector<Gray8Image> glows;
};

float LightOf(const glm::vec4& texel) { return texel.r + texel.g + texel.b; }

absl::StatusOr<EffectFrames> DrawEffectFrames(gl::Device& device, const Vignette& vignette,
                                              const Timing& timing, const Rect& bounds,
                                              const StageOptions& stage,
                                              const ProgressCallback& on_progress) {
  const EffectAlone alone(vignette.playback(), timing.start, stage.projection.ToGame(bounds.middle(), 0));
  const Screen screen{bounds.size(), timing.fps, /*transparent=*/true};
  const auto by_day = NewToonMovie(device, {{&alone}}, {1, 1}, screen, stage);
  const auto by_night = NewToonMovie(device, {{&alone}}, {1, 1}, screen, {0, stage.projection});
  EffectFrames drawn;
  for (int i = 0; i < timing.frames; ++i) {
    KILN_RETURN_IF_ERROR(on_progress(1.0 * i / timing.frames));
    std::vector<Frame> both;
    const FrameSink keep = [&](Frame frame) {
      both.push_back(std::move(frame));
      return absl::OkStatus();
    };
    for (Movie* movie : {by_day.get(), by_night.get()})
      KILN_RETURN_IF_ERROR(RenderFrames(device, *movie, i, 1, keep));
    drawn.frames.push_back(ToneMapFrame(both[0]));
    drawn.glows.push_back(GridOf(bounds.size(), [&](int x, int y) -> uint8_t {
      return LightOf(both[1].texels.at(x, y)) >= kGlowingShare * LightOf(both[0].texels.at(x, y)) ? 1 : 0;
    }));
  }
  return drawn;
}

// Returns the bounds of the anchor and all covered texels, and the number of frames up to the last used one.
std::pair<Rect, int> UsedPart(const std::vector<Image>& frames, glm::ivec2 anchor) {
  std::pair<Rect, int> used({anchor.x, anchor.y, 1, 1}, 0);
  for (int i = 0; i < std::ssize(frames); ++i) {
    const auto is_covered = [&](int x, int y) { return frames[i].at(x, y).a > 0; };
    if (const std::optional<Rect> covered = BoundsWhere(Rect::At({0, 0}, frames[i].size()), is_covered))
      used = {Union(used.first, *covered), i + 1};
  }
  return used;
}

absl::Status TooLarge(const Timing& timing, const Rect& bounds, const SheetBake& bake) {
  return absl::OutOfRangeError(
      fmt::format("{} frames of {}x{} pass a sheet's limit of {} pixels across and {} in all; lower --fps, "
                  "--scale, --reach or --tile",
                  timing.frames, bounds.width, bounds.height, bake.most_width, bake.most_texels));
}

}  // namespace

absl::StatusOr<BakedSheet> BakeEffect(gl::Device& device, const Vignette& vignette, const SheetBake& bake,
                                      const ProgressCallback& on_progress) {
  const Projection& projection = bake.stage.projection;
  Timing timing{};
  Rect bounds;
  for (int fps = kDefaultSheetFps;; --fps) {
    timing = TimingOf(vignette, bake.fps.value_or(fps));
    if (timing.frames <= bake.most_width) bounds = BoundsOf(vignette, timing, projection);
    const int64_t width = int64_t{timing.frames} * std::max(bounds.width, 1);
    if (width <= bake.most_width && bounds.height <= bake.most_width &&
        width * bounds.height <= bake.most_texels)
      break;
    if (bake.fps || fps <= kDefaultSheetFps / 3) return TooLarge(timing, bounds, bake);
  }
  KILN_ASSIGN_OR_RETURN(const EffectFrames drawn,
                        DrawEffectFrames(device, vignette, timing, bounds, bake.stage, on_progress));
  const glm::ivec2 anchor = glm::ivec2(glm::round(projection.ToScreen(AnchorOf(vignette)))) - bounds.corner();
  const auto [used, used_frames] = UsedPart(drawn.frames, anchor);
  if (used_frames == 0) return BakedSheet();
  const bool loops = vignette.effect().repeat > 0;
  // This is enough to lift a camera-facing quad's lowest row out of the ground.
  const double clearance = (used.bottom() - anchor.y) / projection.px_per_unit / std::numbers::sqrt2;
  BakedSheet baked{.options = {.frames = loops ? timing.frames : used_frames,
                               .fps = Rounded(timing.fps, 4),
                               .size = used.size(),
                               .anchor = anchor - used.corner(),
                               .loop = loops,
                               .emissive = kEmissive,
                               .nudge = Rounded(DefaultNudge(Plane::kBillboard) + clearance, 2),
                               .mount = Mount::kFeet}};
  baked.picture = Image(used.width * baked.options.frames, used.height);
  baked.glows = Gray8Image(baked.picture.width, used.height);
  for (int i = 0; i < baked.options.frames; ++i) {
    Paste(Cropped(drawn.frames[i], used), baked.picture, i * used.width, 0);
    Paste(Cropped(drawn.glows[i], used), baked.glows, i * used.width, 0);
  }
  return baked;
}

}  // namespace kiln
