// What a client sends of an art pack.
#pragma once

#include <functional>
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

using FileFilter = std::function<bool(const Path& file)>;

// Adds the files that the folder's manifest names, those that they name, and just the names of the others,
// but for those that `is_ignored`.
void AddPack(const Path& folder, InputList& inputs, const FileFilter& is_ignored = nullptr);

// Adds a file that the user named. Of a folder, it adds only the packs, the models, and the other files that
// `is_wanted`. Packs and models come with what they need. Returns the files that it added outside any pack.
std::vector<Path> AddArt(const Path& path, InputList& inputs, const FileFilter& is_wanted,
                         const FileFilter& is_ignored = nullptr);

}  // namespace kiln::art
