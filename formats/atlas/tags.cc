#include "formats/atlas/tags.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/limits.h"

namespace kiln::atlas {
namespace {

using aseprite::Direction;
using aseprite::Slice;
using aseprite::Tag;

// A ping-pong turns round without showing an end twice. A single frame has nowhere to turn.
bool TurnsRound(const Tag& tag) {
  return tag.length() > 1 &&
         (tag.direction == Direction::kPingPong || tag.direction == Direction::kPingPongReverse);
}

// Returns how many frames the tag plays. One that loops for ever plays one lap.
int64_t PlayedLength(const Tag& tag) {
  const int64_t length = tag.length();
  if (!TurnsRound(tag)) return length * std::max(tag.repeat, 1);
  return tag.repeat > 0 ? (length - 1) * tag.repeat + 1 : 2 * (length - 1);
}

int FrameNumberAt(const Tag& tag, int step) {
  const int lap = TurnsRound(tag) ? 2 * (tag.length() - 1) : tag.length();
  const int along = step % lap < tag.length() ? step % lap : lap - step % lap;
  const bool is_reversed =
      tag.direction == Direction::kReverse || tag.direction == Direction::kPingPongReverse;
  return is_reversed ? tag.to - along : tag.from + along;
}

// Returns the pivot's place on the canvas. There is none before the slice's first key, or while it is hidden.
std::optional<glm::ivec2> PivotAt(const Slice& slice, int frame) {
  const auto next = slice.keys.upper_bound(frame);
  if (next == slice.keys.begin()) return std::nullopt;
  const auto& [bounds, pivot] = std::prev(next)->second;
  if (!pivot || bounds.width <= 0 || bounds.height <= 0) return std::nullopt;
  return glm::ivec2(bounds.x, bounds.y) + *pivot;
}

std::optional<glm::ivec2> FirstPivotIn(const Tag& tag, const Slice& slice) {
  std::optional<glm::ivec2> pivot = PivotAt(slice, tag.from);
  for (auto key = slice.keys.upper_bound(tag.from); !pivot && key != slice.keys.upper_bound(tag.to); ++key)
    pivot = PivotAt(slice, key->first);
  return pivot;
}

// Slices also mark hands and hit boxes, so of several with a pivot, only a name tells which is the anchor.
const Slice* AnchorSliceOf(const Tag& tag, std::span<const Slice> slices, const Place& place,
                           Problems& problems) {
  std::vector<const Slice*> candidates;
  for (const Slice& slice : slices) {
    if (FirstPivotIn(tag, slice)) candidates.push_back(&slice);
  }
  if (candidates.size() <= 1) return candidates.empty() ? nullptr : candidates[0];
  for (const std::string& name :
       std::vector<std::string>{AsciiLower(tag.name), "pivot", "anchor", "origin"}) {
    for (const Slice* slice : candidates) {
      if (AsciiLower(slice->name) == name) return slice;
    }
  }
  problems.Warning("ignored-option", place,
                   "several slices have a pivot, so none is the anchor; name the right one \"pivot\"");
  return nullptr;
}

}  // namespace

Animation PlayTag(const Tag& tag, std::span<const Slice> slices, const FrameAt& frame_at, const Place& place,
                  Problems& problems) {
  Animation animation{.place = place, .label = tag.name, .plays_once = tag.repeat > 0};
  const int64_t length = PlayedLength(tag);
  if (length > limits::kSheetFrames) {
    problems.Error(
        "too-large", place,
        fmt::format("{} plays {} frames, and a sheet holds {}; use fewer frames or repeats",
                    tag.name.empty() ? "it" : "the tag \"" + tag.name + '"', length, limits::kSheetFrames));
    return animation;
  }
  const Slice* slice = AnchorSliceOf(tag, slices, place, problems);
  animation.has_anchor = slice != nullptr;
  const glm::ivec2 first_pivot = slice != nullptr ? *FirstPivotIn(tag, *slice) : glm::ivec2(0);
  for (int step = 0; step < length; ++step) {
    const int number = FrameNumberAt(tag, step);
    AnimationFrame& frame = animation.frames.emplace_back(frame_at(number));
    if (slice != nullptr) frame.origin = PivotAt(*slice, number).value_or(first_pivot);
  }
  return animation;
}

}  // namespace kiln::atlas
