#pragma once

#include <string>

namespace kiln {

// Returns the release's number, such as "0.1.0".
std::string Version();

// Returns a digest of every source file that can change an output. A cached result is valid only for the
// build that made it. A caller must link kiln_build_id.
std::string BuildId();

}  // namespace kiln
