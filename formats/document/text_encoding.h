#pragma once

#include <string>
#include <string_view>

namespace kiln {

// A text file that starts with an ASCII character, whether it was saved as UTF-8 or UTF-16, less any
// byte-order mark. Malformed UTF-16 ends the text, so that a parser reports the place.
std::string ToUtf8(std::string_view bytes);

// Turns each CRLF, and each carriage return on its own, into a line feed.
std::string WithLineFeeds(std::string_view text);

}  // namespace kiln
