#pragma once

#include "jobs/kit/input_list.h"

namespace kiln {

// Adds a file that the user named, or the effects files of a folder. Of the folder's other JSON files, only
// the names are sent.
void AddEffectFiles(const Path& path, InputList& inputs);

}  // namespace kiln
