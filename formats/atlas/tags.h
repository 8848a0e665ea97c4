// Plays Aseprite's tags, whether they come from its own files or from its JSON.
#pragma once

#include <functional>
#include <span>

#include "formats/aseprite/document.h"
#include "formats/atlas/animation.h"

namespace kiln::atlas {

// Returns the frame that has this number in the sprite's timeline.
using FrameAt = std::function<AnimationFrame(int number)>;

// Returns the tag's frames in its direction and with its repeats, anchored at a slice's pivot if there is
// one. After an error, the animation has no frames.
Animation PlayTag(const aseprite::Tag& tag, std::span<const aseprite::Slice> slices, const FrameAt& frame_at,
                  const Place& place, Problems& problems);

}  // namespace kiln::atlas
