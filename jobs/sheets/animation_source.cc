#include "jobs/sheets/animation_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "image/blit.h"
#include "jobs/kit/job.h"
#include "jobs/sheets/frames.h"

namespace kiln::sheets {
namespace {

// Returns the name of an animation's sheet. A label that already looks like a sheet's name is kept. Any other
// gets the source's name in front, since many files have an "idle".
std::string SheetNameOf(const std::string& source_name, std::string label) {
  constexpr std::array kPrefixes = {"proj_", "hit_",  "zone_", "state_", "react_",
                                    "esc_",  "trig_", "aura_", "form_",  "impact_"};
  if (label.empty()) return source_name;
  std::ranges::replace_if(
      label,
      [](char letter) { return std::string_view("/\\:*?\"<>|").find(letter) != std::string_view::npos; },
      '_');
  const bool is_whole =
      label == source_name || label.starts_with(source_name + '_') ||
      std::ranges::any_of(kPrefixes, [&](const char* prefix) { return label.starts_with(prefix); });
  return is_whole ? label : source_name + '_' + label;
}

// Returns the least rectangle that holds all of the frames and their common origin, which is at 0, 0.
Rect BoundsOf(const atlas::Animation& animation) {
  Rect bounds;
  for (const atlas::AnimationFrame& frame : animation.frames)
    bounds = Union(bounds, {-frame.origin.x, -frame.origin.y, frame.size.x, frame.size.y});
  return bounds;
}

}  // namespace

std::vector<std::string> AnimationSource::Names() const {
  const auto names = std::views::keys(animations_);
  return {names.begin(), names.end()};
}

absl::StatusOr<Flipbook> AnimationSource::Read(const std::string& name,
                                               const OptionsOverride& override_options,
                                               const ProgressCallback& on_progress) {
  if (!animations_.contains(name) || problems_.has_errors()) return Flipbook();
  const atlas::Animation& animation = animations_.at(name);
  const Rect bounds = BoundsOf(animation);
  const glm::ivec2 origin(-bounds.x, -bounds.y);
  Flipbook flipbook{animation.place};
  if (animation.has_anchor) flipbook.options.anchor = origin;
  if (animation.plays_once) flipbook.options.loop = false;
  override_options(flipbook.options);
  if (!FitsSheet(name, std::ssize(animation.frames), {bounds.width, bounds.height}, animation.place,
                 problems_))
    return flipbook;
  std::vector<Image> pictures;
  std::vector<double> seconds;
  for (const atlas::AnimationFrame& frame : animation.frames) {
    KILN_RETURN_IF_ERROR(on_progress(Fraction(pictures.size(), animation.frames.size())));
    const std::optional<Image> picture =
        frame.picture == atlas::AnimationFrame::kBlank ? Image() : Draw(frame.picture);
    if (!picture) return flipbook;
    const glm::ivec2 corner = origin - frame.origin;
    Paste(*picture, pictures.emplace_back(bounds.width, bounds.height), corner.x, corner.y);
    seconds.push_back(frame.seconds);
  }
  seconds[0] > 0 ? SetTimedFrames(name, pictures, seconds, flipbook, problems_)
                 : flipbook.rows.push_back(std::move(pictures));
  return flipbook;
}

void AnimationSource::Add(const std::string& source_name, atlas::Animation animation) {
  if (animation.frames.empty()) return;
  const std::string name = SheetNameOf(source_name, animation.label);
  if (animations_.contains(name)) {
    problems_.Error("duplicate-output", animation.place,
                    fmt::format("this would be a second sheet \"{}\"; rename it", name));
  }
  animations_.emplace(name, std::move(animation));
}

}  // namespace kiln::sheets
