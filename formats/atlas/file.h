// The JSON that Aseprite, TexturePacker and their like write beside a packed picture.
#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <string>
#include <vector>

#include "formats/document/json_formats.h"

namespace kiln::atlas {

// One picture of an atlas. Its `frames` are an array, or an object whose keys are their names.
struct Page {
  std::string image;
  Place image_place;
  JsonNode frames;
  JsonNode size;
};

// Lists the pages of the JSON at `file`. A page that names no picture uses the PNG of the JSON's own name.
std::vector<Page> PagesOf(const JsonNode& root, const std::string& file);

// Warns if the page's picture has another size than the JSON says.
void CheckPageSize(const Page& page, glm::ivec2 size);

// Returns the references to the other JSON files of a multipack.
std::vector<JsonNode> RelatedPacksOf(const JsonNode& root);

// Reads two keys of an object, such as "w" and "h", as a place or a size on a page.
glm::ivec2 ReadPair(const JsonNode& node, const char* first, const char* second, glm::ivec2 fallback);

// Removes a frame's number from its name: "walk_012" gives "walk", and "7" gives "". Returns nothing if the
// name does not end in one. The "__r1" or "_r2" of a sheet's second row is not a frame's number.
std::optional<std::string> SeriesOf(std::string_view stem);

}  // namespace kiln::atlas
