#include "jobs/sheets/atlas_file.h"

#include "base/tree_path.h"
#include "formats/limits.h"

namespace kiln::sheets {

std::vector<AtlasPage> PagesOf(const JsonNode& root, const std::string& file) {
  std::vector<AtlasPage> pages;
  const auto add = [&](const JsonNode& about, const JsonNode& frames) {
    const JsonNode image = about["image"];
    pages.push_back({image ? std::string(image.Text()) : std::string(StemOf(file)) + ".png", image.place(),
                     frames, about["size"]});
  };
  if (!ListsPages(root)) add(root["meta"], root["frames"]);
  for (size_t i = 0; ListsPages(root) && i < root["textures"].Count(); ++i)
    add(root["textures"].At(i), root["textures"].At(i)["frames"]);
  return pages;
}

std::vector<JsonNode> RelatedPacksOf(const JsonNode& root) {
  return root["meta"]["related_multi_packs"].Elements();
}

glm::ivec2 ReadPair(const JsonNode& node, const char* first, const char* second, glm::ivec2 fallback) {
  if (!node) return fallback;
  return {node[first].Required().Integer(0, limits::kPictureSide).value_or(0),
          node[second].Required().Integer(0, limits::kPictureSide).value_or(0)};
}

}  // namespace kiln::sheets
