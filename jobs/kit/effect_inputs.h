#pragma once

#include "jobs/kit/input_list.h"

namespace kiln {

// Adds a file that the user named, or a folder's effects files. Of its other JSON files, it adds the names.
void AddEffectFiles(const Path& path, InputList& inputs);

}  // namespace kiln
