#pragma once

#include <string_view>

namespace kiln {

// A folder of a task's output whose files are only for the tasks that depend on it, and are not delivered.
inline constexpr std::string_view kHandoverFolder = ".handover";

}  // namespace kiln
