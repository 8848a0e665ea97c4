#include "formats/atlas/file.h"

#include <fmt/core.h>

#include "base/tree_path.h"
#include "formats/limits.h"

namespace kiln::atlas {

std::vector<Page> PagesOf(const JsonNode& root, const std::string& file) {
  std::vector<Page> pages;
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

void CheckPageSize(const Page& page, glm::ivec2 size) {
  if (ReadPair(page.size, "w", "h", size) == size) return;
  page.size.Warning("wrong-size",
                    fmt::format("the picture is {}x{}, so it may be from another export; export both again",
                                size.x, size.y));
}

std::vector<JsonNode> RelatedPacksOf(const JsonNode& root) {
  return root["meta"]["related_multi_packs"].Elements();
}

glm::ivec2 ReadPair(const JsonNode& node, const char* first, const char* second, glm::ivec2 fallback) {
  if (!node) return fallback;
  return {node[first].Required().Integer(0, limits::kPictureSide).value_or(0),
          node[second].Required().Integer(0, limits::kPictureSide).value_or(0)};
}

std::optional<std::string> SeriesOf(std::string_view stem) {
  if (stem.ends_with("__r1") || stem.ends_with("_r2")) return std::nullopt;
  // Windows numbers files as in "walk (12)".
  if (stem.ends_with(')')) stem.remove_suffix(1);
  const size_t digits = stem.find_last_not_of("0123456789") + 1;
  if (digits == stem.size()) return std::nullopt;
  const std::string_view series = stem.substr(0, digits);
  return std::string(series.substr(0, series.find_last_not_of(" _-./(") + 1));
}

}  // namespace kiln::atlas
