// What a client sends of an art pack.
#pragma once

#include <functional>
#include <vector>

#include "jobs/kit/input_list.h"

namespace kiln::art {

using FileFilter = std::function<bool(const Path& file)>;

// Adds the files that the folder's manifest names, those that they name, and just the names of the others,
// but for those that `is_ignored`.
void AddPack(const Path& folder, InputList& inputs, const FileFilter& is_ignored = nullptr);

// Adds a file that the user named. Of a folder, it adds only the packs, the models, and the other files that
// `is_wanted`. Packs and models come with what they need. Returns the files that it added outside any pack.
std::vector<Path> AddArt(const Path& path, InputList& inputs, const FileFilter& is_wanted,
                         const FileFilter& is_ignored = nullptr);

}  // namespace kiln::art
