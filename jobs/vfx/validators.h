#pragma once

#include <vector>

#include "jobs/kit/validator.h"

namespace kiln::vfx {

// For effects files and character tables.
std::vector<Validator> Validators();

}  // namespace kiln::vfx
