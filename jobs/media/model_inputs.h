#pragma once

#include "jobs/input_list.h"

namespace kiln {

// Adds the buffers, materials and pictures of a model that has been added.
void AddModelNeeds(const Path& model, InputList& inputs);

}  // namespace kiln
