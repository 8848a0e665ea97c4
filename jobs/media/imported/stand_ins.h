#pragma once

#include <span>
#include <string>
#include <vector>

namespace kiln {

// Says of each of a model's names whether, by the conventions of Unreal, Unity and Godot, it is a collision
// hull or a level of detail after the first. Neither is drawn.
std::vector<bool> FindStandIns(std::span<const std::string> names);

}  // namespace kiln
