#pragma once

#include "jobs/kit/validator.h"

namespace kiln::town {

Validator TownValidator();

}  // namespace kiln::town
