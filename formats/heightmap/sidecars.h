// Sidecars are the files beside an elevation file that supply what it lacks, such as its coordinate system.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/tree_path.h"

namespace kiln {

// The sidecars' contents. Each is empty if there is no such file.
struct Sidecars {
  std::string aux_xml;
  std::string prj;
  std::string world_file;
};

struct SidecarName {
  // A reference from the elevation file.
  std::string reference;
  std::string Sidecars::*content;
};

// Returns the files to look for beside `file`. Of several for the same content, the first that exists counts.
inline std::vector<SidecarName> SidecarNamesOf(std::string_view file) {
  const std::string name(FileNameOf(file));
  const std::string stem(StemOf(file));
  std::vector<SidecarName> names = {{name + ".aux.xml", &Sidecars::aux_xml}};
  const bool is_picture = HasEnding(file, {".tif", ".tiff", ".png"});
  if (is_picture || HasEnding(file, {".asc", ".txt", ".grd"}))
    names.push_back({stem + ".prj", &Sidecars::prj});
  if (!is_picture) return names;
  for (const std::string& world :
       {stem + (HasEnding(file, ".png") ? ".pgw" : ".tfw"), name + "w", stem + ".wld"}) {
    names.push_back({world, &Sidecars::world_file});
  }
  return names;
}

}  // namespace kiln
