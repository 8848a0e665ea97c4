#pragma once

#include <vector>

#include "jobs/kit/validator.h"

namespace kiln::bake {

// For sprites, indexes of clips and bake.json.
std::vector<Validator> BakeValidators();

}  // namespace kiln::bake
