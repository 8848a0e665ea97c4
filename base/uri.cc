#include "base/uri.h"

#include <uriparser/Uri.h>

namespace kiln {

std::string PercentEncode(std::string_view text) {
  std::string encoded(3 * text.size(), '\0');
  const char* end = uriEscapeExA(text.begin(), text.end(), encoded.data(), /*spaceToPlus=*/URI_FALSE,
                                 /*normalizeBreaks=*/URI_FALSE);
  encoded.resize(end - encoded.data());
  return encoded;
}

std::string PercentDecode(std::string_view text) {
  // The library would stop at a NUL, and so turn a bad reference into a good one.
  if (text.find('\0') != std::string_view::npos) return std::string(text);
  std::string decoded(text);
  decoded.resize(uriUnescapeInPlaceA(decoded.data()) - decoded.data());
  return decoded;
}

}  // namespace kiln
