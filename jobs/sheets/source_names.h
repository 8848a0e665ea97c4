// What the names of sources, and of the files beside them, mean.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/tree_path.h"

namespace kiln::sheets {

// Ends the name of the frames that head up and to the right.
inline constexpr std::string_view kSecondRow = "__r1";
// Ends the name of an options file that cannot be taken for anything else.
inline constexpr std::string_view kOptionsEnding = ".vfx.json";

// The endings of the pictures that an options file may describe, likeliest first.
inline constexpr std::array kDescribedEndings = {".png", ".gif", ".apng", ".webp"};

// Returns whether a file that is found in a folder may be a source, going by its name.
inline bool HasSourceEnding(std::string_view file) {
  return HasEnding(file, {".png", ".apng", ".webp", ".gif", ".json", ".px.js", ".aseprite", ".ase"});
}

// Returns whether an animation, file or folder is only for other sources to use.
inline bool IsHelper(std::string_view name) { return name.starts_with('_'); }

// Returns whether a script's `include` may look for this reference at all.
bool MayInclude(std::string_view reference);

std::string WithoutSecondRow(std::string_view name);

// Returns the number that ends a frame's name: "walk (012)" gives 12.
double NumberOf(std::string_view stem);

// A sheet of numbered pictures is named after their series or, if that name says nothing, their folder.
std::string SequenceName(std::string_view series, std::string_view folder_name);

// Returns the names of the files that may hold a sheet's options. The later overrules the earlier.
std::vector<std::string> OptionsFilesFor(std::string_view name);

}  // namespace kiln::sheets
