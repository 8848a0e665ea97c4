// The JSON that Aseprite, TexturePacker and their like write beside a packed picture.
#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "formats/document/json_formats.h"

namespace kiln::sheets {

// One picture of an atlas, and the frames on it: an object by name, or an array.
struct AtlasPage {
  std::string image;
  Place image_place;
  JsonNode frames;
  JsonNode size;
};

// `file` is the JSON's own path, whose name a picture that is not named shares.
std::vector<AtlasPage> PagesOf(const JsonNode& root, const std::string& file);

// References to the other JSON files of a multipack.
std::vector<JsonNode> RelatedPacksOf(const JsonNode& root);

// Reads two keys of an object, such as "w" and "h", as a place or a size on a page.
glm::ivec2 ReadPair(const JsonNode& node, const char* first, const char* second, glm::ivec2 fallback);

}  // namespace kiln::sheets
