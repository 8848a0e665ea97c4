#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "formats/document/json.h"

namespace kiln::gltf {

struct Container {
  std::unique_ptr<JsonDocument> json;
  // A .glb's binary chunk. It points into the bytes that were opened.
  std::optional<std::string_view> binary;
};

// Opens a .gltf or a .glb, told apart by content. For anything else, it reports an error and returns nothing.
std::optional<Container> OpenContainer(std::string_view bytes, const std::string& file, Problems& problems);

// Does the same, but also reports all that glTF forbids and Kiln can read. A file named .glb must be one.
std::optional<Container> OpenContainerStrictly(std::string_view bytes, const std::string& file,
                                               Problems& problems);

}  // namespace kiln::gltf
