#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// What can be learnt of a glTF file without decoding it.
struct GltfOutline {
  // The URIs of its buffers and pictures, as written. Data URIs are left out.
  std::vector<std::string> references;
  std::vector<std::string> node_names;
};

// Gives what it can of a broken file, and leaves reporting to the reader.
GltfOutline OutlineGltf(std::string_view bytes);

}  // namespace kiln
