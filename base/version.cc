#include "base/build_info.h"

namespace kiln {

std::string Version() { return KILN_VERSION; }

}  // namespace kiln
