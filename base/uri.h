#pragma once

#include <string>
#include <string_view>

namespace kiln {

// Escapes every byte but letters, digits and -._~ (RFC 3986).
std::string PercentEncode(std::string_view text);

// Decodes %XX escapes. A `%` that starts none is kept, and so is `+`, which means a space only in a query.
std::string PercentDecode(std::string_view text);

}  // namespace kiln
