#pragma once

#include <functional>

#include "jobs/kit/input_list.h"

namespace kiln {

// Calls `run` now, and again whenever the files that `list` gives have changed and then stopped changing. It
// returns only after an interruption, a failure to print, or wrong usage in the first run.
int RunOnEveryChange(const std::function<std::map<std::string, InputList::Input>()>& list,
                     const std::function<int()>& run);

}  // namespace kiln
