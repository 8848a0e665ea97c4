#pragma once

#include <span>
#include <string>
#include <vector>

namespace kiln {

// Says of each of a model's names whether, by the conventions of Unreal, Unity and Godot, it is a collision
// hull or a level of detail after the first. Neither is drawn. `mesh_names` are those that have faces of
// their own.
std::vector<bool> FindHullsAndLaterLods(std::span<const std::string> names,
                                        std::span<const std::string> mesh_names);

}  // namespace kiln
