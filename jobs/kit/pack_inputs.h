// Lists the files of art packs and loose models that a client sends.
#pragma once

#include <functional>
#include <vector>

#include "jobs/kit/input_list.h"

namespace kiln::art {

using FileFilter = std::function<bool(const Path& file)>;

// Adds the files that the folder's manifest names, and those that they name. Of the folder's other files it
// adds only the names, unless they are `is_ignored`.
void AddPack(const Path& folder, InputList& inputs, const FileFilter& is_ignored = nullptr);

// Adds a file that the user named. Of a folder, it adds only the packs, the models, and the other files that
// `is_wanted`. Packs and models come with what they need. Returns the files that it added outside any pack.
std::vector<Path> AddArt(const Path& path, InputList& inputs, const FileFilter& is_wanted,
                         const FileFilter& is_ignored = nullptr);

}  // namespace kiln::art
