// --watch.
#pragma once

#include <functional>

#include "jobs/kit/input_list.h"

namespace kiln {

// Calls `run` now, and again each time that the files which `list` gives have changed and come to rest. It
// returns only after wrong usage in the first run, or an interruption.
int RunOnEveryChange(const std::function<std::map<std::string, InputList::Input>()>& list,
                     const std::function<int()>& run);

}  // namespace kiln
