#include "jobs/sheets/atlas_file.h"

#include "base/tree_path.h"

namespace kiln::sheets {
namespace {

bool HoldsFrames(const JsonNode& frames) {
  if (!frames.IsArray() && (!frames.IsObject() || frames.Keys().empty())) return false;
  const JsonNode first = frames.IsArray() ? frames.At(0) : frames[frames.Keys().front()];
  return first.IsObject() && first["frame"].IsObject();
}

// Phaser's layout lists all its pages in one file.
bool ListsPages(const JsonNode& root) {
  const JsonNode pages = root["textures"];
  return pages.IsArray() && pages.At(0).IsObject() && HoldsFrames(pages.At(0)["frames"]);
}

}  // namespace

bool IsAtlas(const JsonNode& root) {
  return root.IsObject() && (HoldsFrames(root["frames"]) || ListsPages(root));
}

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

}  // namespace kiln::sheets
