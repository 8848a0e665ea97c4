#pragma once

#include "formats/document/json_values.h"

namespace kiln {

// Parses a colour in hex from a command line, where a shell would take its # for a comment.
inline std::optional<Rgba> ParseTypedColor(const std::string& text) {
  return ParseHexLevels(text.size() == 6 ? '#' + text : text);
}

}  // namespace kiln
