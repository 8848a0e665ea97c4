// Names and places the files of an art pack's levels, for the kinds that make them.
#pragma once

#include <string>

#include "base/files.h"
#include "base/status.h"

namespace kiln::art {

// Refuses a value of --name that could not start a file's name.
absl::Status CheckLevelName(const std::string& name);

// Returns the start of the files' names: `name` or else the model's own, in letters that a manifest may hold.
std::string LevelStem(const std::string& name, const std::string& model);

// Returns the path to a folder of this machine from the nearest pack that holds it, or "".
std::string FolderInPack(const Path& folder);

}  // namespace kiln::art
