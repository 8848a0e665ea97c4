#pragma once

#include "jobs/validator.h"

namespace kiln {

// `kiln check` for a batch, which no kind owns.
Validator BatchValidator();

}  // namespace kiln
