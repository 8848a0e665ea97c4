#pragma once

#include "jobs/kit/validator.h"

namespace kiln {

// Returns the validator of batch.json, which belongs to no kind.
Validator BatchValidator();

}  // namespace kiln
