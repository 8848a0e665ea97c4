// The rules of the sprite format that concern texels. Each is reported once, at the first texel that breaks
// it.
#pragma once

#include <string>
#include <vector>

#include "formats/problems.h"
#include "render/bake/sprite.h"

namespace kiln {

void CheckTexels(const Sprite& sprite, bool has_debris, const std::string& folder, Problems& problems);

// Checks that a ground tile fills its cell, and that a Wang set's edges match.
void CheckGround(const Sprite& sprite, const Place& place, Severity severity, Problems& problems);

// Returns the keys of sprite.json in which two sprites that should stand in for each other differ.
std::vector<std::string> UnsharedKeys(const Sprite& a, const Sprite& b);

// Checks that a bare twin can stand in for its sprite. `folder` is the twin's.
void CheckTwin(const Sprite& sprite, const Sprite& twin, const std::string& folder, Problems& problems);

// Returns whether a layer has its body's facings, projection and style.
bool CanDress(const SpriteFacts& body, const SpriteFacts& layer);

}  // namespace kiln
