#pragma once

#include <string>
#include <string_view>

namespace kiln {

// Converts UTF-16 or UTF-32 text to UTF-8, and removes any byte-order mark. Other bytes come through
// unchanged. A malformed character ends the text, so that a parser reports its place.
std::string ToUtf8(std::string_view bytes);

// Turns each CRLF, and each carriage return on its own, into a line feed.
std::string WithLineFeeds(std::string_view text);

}  // namespace kiln
