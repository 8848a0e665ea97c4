#include "formats/document/json_formats.h"

#include <algorithm>

#include "base/tree_path.h"

namespace kiln {
namespace {

bool IsNamed(const Candidate& candidate, std::string_view name) { return FileNameOf(candidate.path) == name; }

bool HasAnyKey(const Candidate& candidate, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) { return candidate.HasKey(key); });
}

bool HoldsFrames(const JsonNode& frames) {
  if (!frames.IsArray() && (!frames.IsObject() || frames.Keys().empty())) return false;
  const JsonNode first = frames.IsArray() ? frames.At(0) : frames[frames.Keys().front()];
  return first.IsObject() && first["frame"].IsObject();
}

}  // namespace

ParsedCandidate::ParsedCandidate(const std::string& file, std::string_view bytes)
    : Candidate{file}, document_(JsonDocument::Parse(bytes, file, ignored_)) {
  if (!document_) return;
  root = document_->root();
  keys = root->Keys();
  std::erase(keys, "$schema");
}

bool IsBatch(const Candidate& candidate) {
  return candidate.ListsObjectsWith("jobs", "kind") || IsNamed(candidate, "batch.json");
}

bool IsBakeManifest(const Candidate& candidate) {
  return candidate.ListsObjectsWith("sprites", "model") ||
         (candidate.HasKey("sprites") && candidate.HasKey("defaults")) || IsNamed(candidate, "bake.json");
}

bool IsSpriteDescription(const Candidate& candidate) {
  return IsNamed(candidate, "sprite.json") &&
         (candidate.keys.empty() || HasAnyKey(candidate, {"frame_w", "height_range"}));
}

bool IsClipIndex(const Candidate& candidate) {
  const bool is_damaged = candidate.keys.empty() && IsNamed(candidate, "clips.json");
  return is_damaged || (candidate.HasKey("clips") && candidate.HasKey("frame_w"));
}

bool IsLayerIndex(const Candidate& candidate) {
  return IsNamed(candidate, "layers.json") && candidate.HasKey("layers") &&
         HasAnyKey(candidate, {"outfits", "order"});
}

bool IsScene(const Candidate& candidate) {
  const bool has_stage = HasAnyKey(candidate, {"camera", "lights", "map", "sheets", "folder", "time"}) ||
                         candidate.keys.size() == 1;
  return candidate.ListsObjectsWith("sprites", "sprite") || (candidate.HasKey("ground") && has_stage) ||
         IsNamed(candidate, "scene.json");
}

bool IsWorld(const Candidate& candidate) {
  // Other programs' files have "features" and a "source" too.
  const auto lists_features = [&](const char* place) {
    return candidate.ListsObjectsWith("features", "kind") && candidate.ListsObjectsWith("features", place);
  };
  const bool has_seed = candidate.HasKey("source") && (*candidate.root)["source"].IsObject() &&
                        (*candidate.root)["source"].Has("seed");
  const bool by_content =
      (HasAnyKey(candidate, {"vertices_per_side", "erosion", "quad_cm", "sea_level_m"}) ||
       lists_features("at") || lists_features("path") || (has_seed && candidate.keys.size() == 1)) &&
      !candidate.HasKey("heightmap");
  return by_content || IsNamed(candidate, "World.json");
}

bool IsTown(const Candidate& candidate) {
  const auto lists_paintings = [&](const char* key) { return candidate.ListsObjectsWith(key, "painting"); };
  return lists_paintings("structures") || lists_paintings("props") || lists_paintings("flats") ||
         HasAnyKey(candidate, {"magnets", "traveller"}) || IsNamed(candidate, "town.json");
}

bool HoldsEffects(const Candidate& candidate) {
  const auto is_stray_effect = [&](std::string_view key) {
    const JsonNode node = (*candidate.root)[key];
    return node.IsObject() && node["layers"].IsArray() && node["layers"].At(0)["shape"];
  };
  return std::ranges::any_of(candidate.keys, is_stray_effect) ||
         HasAnyKey(candidate, {"effects", "palettes"}) || candidate.ListsObjectsWith("catalogue", "key") ||
         IsNamed(candidate, "effects.json");
}

bool IsCharacterTable(const Candidate& candidate) {
  return candidate.HasKey("model") &&
         (HasAnyKey(candidate, {"actions", "hand", "height", "hide"}) || candidate.keys.size() == 1);
}

bool ListsPages(const JsonNode& root) {
  const JsonNode pages = root["textures"];
  return pages.IsArray() && pages.At(0).IsObject() && HoldsFrames(pages.At(0)["frames"]);
}

bool IsAtlas(const JsonNode& root) {
  return root.IsObject() && (HoldsFrames(root["frames"]) || ListsPages(root));
}

bool IsPackedAtlas(const Candidate& candidate) {
  return candidate.HasKey("textures") && candidate.HasKey("meta") &&
         (*candidate.root)["meta"].Has("animations") && (*candidate.root)["meta"]["app"].Text() == "Kiln";
}

std::vector<std::string> FilesOfPackedAtlas(const JsonNode& root) {
  std::vector<std::string> files = {std::string(root["meta"]["animations"].Text())};
  for (const JsonNode& page : root["textures"].Elements()) {
    files.emplace_back(page["image"].Text());
    for (const JsonNode& picture : page["maps"].Members()) files.emplace_back(picture.Text());
  }
  return files;
}

}  // namespace kiln
