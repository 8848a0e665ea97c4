#pragma once

#include "jobs/validator.h"

namespace kiln::town {

Validator TownValidator();

}  // namespace kiln::town
