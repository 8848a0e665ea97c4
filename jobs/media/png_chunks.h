#pragma once

#include <string>
#include <string_view>

namespace kiln {

// What is wrong with a PNG's header, chunks or checksums, or "". It unpacks no texels.
std::string FindPngFault(std::string_view bytes);

}  // namespace kiln
