// Works out what an animation's channel changes, whether it names a node's property or uses
// KHR_animation_pointer.
#pragma once

#include <vector>

#include "formats/gltf/accessors.h"
#include "render/geometry/clip.h"

namespace kiln::gltf {

// Returns a curve with no keys for each node that the channel's `target` changes. There is none for a change
// that a sprite does not show. One that it should show and Kiln cannot play, such as of a base colour, is an
// error unless the `sampler` only holds the value that the file has anyway.
std::vector<Curve> ReadChannelTarget(const JsonNode& target, const JsonNode& sampler, const JsonNode& root,
                                     Accessors& accessors);

}  // namespace kiln::gltf
