// Finds what a .px.js source says in comments, or plainly enough to read without running it. Text is UTF-8.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::sheets {

// The name of the palette's script. Kiln uses its own when there is none beside a source.
inline constexpr const char* kPaletteFile = "_palette.px.js";

// A `// @vfx NAME {options}` line.
struct SheetLine {
  int number;
  std::string name;
  std::string options;
};

std::vector<SheetLine> SheetLinesOf(std::string_view text);

// Returns the KeyOfColor of each quoted colour on a line, or in a list, whose comment starts with "glow".
std::set<uint32_t> GlowTonesOf(std::string_view text);

// Returns the argument of each `include` that is given a plain string.
std::vector<std::string> IncludesOf(std::string_view text);

}  // namespace kiln::sheets
