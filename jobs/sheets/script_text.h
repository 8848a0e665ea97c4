// What a .px.js source says in its comments, or says plainly enough to be found without running it.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::sheets {

// Kiln has one of its own, which stands in when there is none beside a source.
inline constexpr const char* kPaletteFile = "_palette.px.js";

// A `// @vfx NAME {options}` line.
struct SheetLine {
  int number;
  std::string name;
  std::string options;
};

// All of these take UTF-8.
std::vector<SheetLine> SheetLinesOf(std::string_view text);

// The KeyOfColor of each quoted colour on a line, or in a list, whose comment starts with "glow".
std::set<uint32_t> GlowTonesOf(std::string_view text);

// Those whose argument is a plain string.
std::vector<std::string> IncludesOf(std::string_view text);

}  // namespace kiln::sheets
