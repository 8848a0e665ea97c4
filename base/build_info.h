#pragma once

#include <string>

namespace kiln {

// The release, such as "0.1.0".
std::string Version();

// A digest of every source that can change an output file. Cached results are valid for one build.
// Its callers link kiln_build_id.
std::string BuildId();

}  // namespace kiln
