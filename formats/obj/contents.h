// What an OBJ file holds, as far as that can be told without reading a number.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/obj/library.h"

namespace kiln::obj {

// Faces that follow one another, in one group and one material.
struct Run {
  // The names that `o`, `g` and `usemtl` last gave, or "".
  std::string object;
  std::string group;
  std::string material;
  // The line of its first face.
  int line = 0;
  size_t face_count = 0;
  // False for collision hulls and later levels of detail.
  bool drawn = true;
};

struct Contents {
  // The material libraries that it names, as references from it.
  std::vector<std::string> libraries;
  // Together they have every face, in order.
  std::vector<Run> runs;
};

Contents ListContents(std::string_view bytes);

// Returns the library that a reference from the model means, which is empty if that is missing.
using LoadLibrary = std::function<Library(const std::string&)>;

// Returns the materials of all the model's libraries or, if none is found, of the one named like it, as pairs
// of files are often renamed. If the model names no material and only one exists, it is also listed under "".
Library MergeLibraries(const Contents& contents, std::string_view model_name, const LoadLibrary& load);

}  // namespace kiln::obj
