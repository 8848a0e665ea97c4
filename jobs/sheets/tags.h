// Plays Aseprite's tags, whether they come from its own files or from its JSON.
#pragma once

#include <functional>
#include <span>

#include "formats/aseprite/document.h"
#include "jobs/sheets/animation_source.h"

namespace kiln::sheets {

// Gives the frame that has this number in the sprite's timeline.
using FrameAt = std::function<AnimationFrame(int number)>;

// The tag's frames in its direction and with its repeats, anchored at a slice's pivot if there is one. It has
// no frames after an error.
Animation PlayTag(const aseprite::Tag& tag, std::span<const aseprite::Slice> slices, const FrameAt& frame_at,
                  const Place& place, Problems& problems);

}  // namespace kiln::sheets
