#pragma once

#include <vector>

#include "jobs/kit/validator.h"

namespace kiln::check {

// For models and PNG, which many kinds read and none owns.
std::vector<Validator> CommonValidators();
bool IsCommon(const Validator& validator);

// What any of them does. Several threads may call it at once.
void CheckCommonFile(const std::string& path, const InputTree& inputs, Problems& problems);

}  // namespace kiln::check
