#pragma once

#include <vector>

#include "jobs/kit/validator.h"

namespace kiln::check {

// Returns the validators of models and PNG, which many kinds read and none owns.
std::vector<Validator> CommonValidators();
bool IsCommon(const Validator& validator);

// Checks a file that one of those validators claims. Several threads may call it at once.
void CheckCommonFile(const std::string& path, const InputTree& inputs, Problems& problems);

}  // namespace kiln::check
