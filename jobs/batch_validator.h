#pragma once

#include "jobs/kit/validator.h"

namespace kiln {

// `kiln check` for a batch, which no kind owns.
Validator BatchValidator();

}  // namespace kiln
