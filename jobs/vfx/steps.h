#pragma once

#include "jobs/kit/job.h"

namespace kiln::vfx {

// Returns the validators of effects files and character tables.
std::vector<Validator> Validators();

}  // namespace kiln::vfx
