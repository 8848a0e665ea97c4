// What a client sends of an art pack.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/input_list.h"

namespace kiln::art {

// The file that a URI in the glTF at `from` means to Dereth, from the pack's folder. Nothing if it leaves the
// pack.
std::optional<std::string> FollowUri(const std::string& from, std::string_view uri);

// In any letter case.
bool IsManifestName(std::string_view path);

// Adds the files that the folder's manifest names, those that they name, and just the names of the others.
void AddPack(const Path& folder, InputList& inputs);

// Adds a file or a folder that the user named, with every pack in it as above, and what any other model in it
// needs.
void AddArt(const Path& path, InputList& inputs);

}  // namespace kiln::art
