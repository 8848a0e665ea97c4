#pragma once

#include "base/text.h"
#include "formats/document/json_values.h"

namespace kiln {

// Parses a colour in hex from a command line, where a shell would take its # for a comment.
inline std::optional<Rgba> ParseTypedColor(const std::string& text) {
  return ParseHexLevels(text.size() == 6 ? '#' + text : text);
}

// Returns whether --outline can take this: nothing, "none", "colored" or such a colour.
inline bool IsOutlineChoice(const std::string& typed) {
  const std::string outline = AsciiLower(typed);
  return outline.empty() || outline == "none" || outline == "colored" || ParseTypedColor(outline);
}

}  // namespace kiln
