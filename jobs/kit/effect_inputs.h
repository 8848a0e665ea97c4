#pragma once

#include "jobs/kit/input_list.h"

namespace kiln {

// Adds a file that the user named, or a folder's effects files and only the names of its other JSON files.
void AddEffectFiles(const Path& path, InputList& inputs);

}  // namespace kiln
