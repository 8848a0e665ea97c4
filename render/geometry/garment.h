#pragma once

#include "base/status.h"
#include "render/geometry/model.h"

namespace kiln {

// Adds a garment, whose bones then follow the model's bones of the same names. Returns an error that says why
// not, if it was made for another rig.
absl::Status Wear(const Model& garment, Model& model);

}  // namespace kiln
