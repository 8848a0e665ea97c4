#pragma once

#include <vector>

#include "jobs/validator.h"

namespace kiln::check {

// For glTF and PNG, which many kinds read and none owns.
std::vector<Validator> CommonValidators();

}  // namespace kiln::check
