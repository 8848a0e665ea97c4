#pragma once

#include <span>
#include <string>
#include <vector>

namespace kiln {

// Says whether each of a model's names is, by the conventions of Unreal, Unity and Godot, a collision hull or
// a level of detail after the first. Neither is drawn. `mesh_names` are those with faces of their own.
std::vector<bool> FindHullsAndLaterLods(std::span<const std::string> names,
                                        std::span<const std::string> mesh_names);

}  // namespace kiln
