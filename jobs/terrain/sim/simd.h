#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace kiln::terrain {

// Limits the kernels to `widest`: "scalar", "sse4", "avx2", "avx512", or "" for no limit. Returns the name of
// what they will use, which is narrower on a processor that lacks it. No kernel may be running.
absl::StatusOr<std::string> LimitInstructionSet(std::string_view widest);

}  // namespace kiln::terrain
