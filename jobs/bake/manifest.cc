#include "jobs/bake/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "formats/references.h"
#include "formats/sprite/description.h"
#include "jobs/bake/setting_keys.h"

namespace kiln::bake {
namespace {

using Settings = v1::BakeSettings;
using Strings = google::protobuf::RepeatedPtrField<std::string>;

constexpr const char* kNoPath = "(no path)";

std::set<std::string> PatternsOf(const Settings& settings) {
  std::set<std::string> patterns;
  for (const Strings* list : {&settings.hide(), &settings.vanish(), &settings.clips(), &settings.sockets(),
                              &settings.hit_boxes()}) {
    patterns.insert(list->begin(), list->end());
  }
  for (const v1::MaterialOverride& change : settings.materials()) patterns.insert(change.name());
  for (const v1::ClipSettings& clip : settings.per_clip()) {
    patterns.insert(clip.name());
    for (const v1::MaterialOverride& change : clip.materials()) patterns.insert(change.name());
  }
  for (const v1::Skin& skin : settings.skins()) {
    patterns.insert(skin.variant());
    for (const v1::MaterialOverride& change : skin.materials()) patterns.insert(change.name());
  }
  for (const v1::Tint& tint : settings.tints()) {
    patterns.insert(tint.name());
    for (const Strings* list : {&tint.nodes(), &tint.materials()})
      patterns.insert(list->begin(), list->end());
  }
  if (!settings.variant().empty()) patterns.insert(settings.variant());
  return patterns;
}

class ManifestReader {
 public:
  ManifestReader(const JsonNode& root, const Settings& flags, const FindFiles& find_files)
      : defaults_node_(root["defaults"]), flags_(flags), find_files_(find_files) {
    ReadSettings(defaults_node_, defaults_);
    defaults_node_.WarnOfUnreadKeys();
  }

  void ReadEntry(const JsonNode& entry) {
    if (const std::string reason = WhyNotTypedName(entry["name"].Text()); !reason.empty())
      entry["name"].Error("bad-name", reason);
    Settings settings = defaults_;
    ReadSettings(entry, settings);
    Overlay(flags_, settings);
    const std::vector<std::string> models = FindModels(entry["model"].Required());
    entry.WarnOfUnreadKeys();
    if (MakesVariants(settings) && models.size() > kMaxVariants) {
      return entry["model"].Error(
          "too-large", fmt::format("{} variants are over the limit of {}", models.size(), kMaxVariants));
    }
    if (MakesVariants(settings) && !models.empty()) return AddSprite(entry, models, true);
    if (entry["name"] && models.size() > 1) {
      return entry["name"].Error(
          "bad-value",
          fmt::format("this entry makes {} sprites, which cannot share a name; remove it, or set variants",
                      models.size()));
    }
    for (const std::string& model : models) AddSprite(entry, {model}, models.size() == 1);
  }

  std::vector<SpriteRequest> Finish() && {
    for (size_t i = 0; i < requests_.size(); ++i) {
      Overlay(flags_, requests_[i].settings);
      for (const Conflict& fault : FindConflicts(requests_[i].settings)) {
        const std::string& key = fault.option->about().key();
        const JsonNode& entry = entries_[i];
        if (entry[key] || !defaults_node_[key]) {
          entry[key].Error("bad-value", key + ' ' + fault.complaint);
        } else if (MakesVariants(requests_[i].settings)) {
          entry.Error("bad-value",
                      fmt::format("{} {}; this entry takes it from the defaults, so give it its own", key,
                                  fault.complaint));
        } else {
          defaults_node_[key].Error("bad-value", key + ' ' + fault.complaint);
        }
      }
    }
    CheckStyles();
    return std::move(requests_);
  }

 private:
  // The defaults may have settings for a few sprites of pixel art, but with none they can only be a mistake.
  // A flag may still choose the smooth style on purpose.
  void CheckStyles() const {
    const auto is_pixel_art = [](const SpriteRequest& request) { return IsPixelArt(request.settings); };
    const bool has_pixel_art = std::ranges::any_of(requests_, is_pixel_art);
    for (size_t i = 0; i < requests_.size() && !flags_.has_style(); ++i) {
      const bool is_shared = HasPixelSettings(defaults_) || HasPixelSettings(flags_);
      if (is_pixel_art(requests_[i]) || !HasPixelSettings(requests_[i].settings) ||
          (is_shared && has_pixel_art))
        continue;
      const JsonNode& holder = is_shared ? defaults_node_ : entries_[i];
      return holder["style"].Error(
          "missing-value",
          R"(palette, colors, outline, bands, dither and ramp need "style": "pixel"; add that, or remove them)");
    }
  }

  void ReadSettings(const JsonNode& node, Settings& settings) const {
    bake::ReadSettings(node, find_files_, settings);
  }

  std::vector<std::string> FindModels(const JsonNode& node) const {
    std::vector<std::string> models;
    for (const JsonNode& element : OneOrMany(node)) {
      // A value that is no path has an error already.
      const std::string_view reference = ReadPath(element.Required(), kNoPath);
      const std::vector<std::string> found = reference == kNoPath
                                                 ? std::vector<std::string>{kNoPath}
                                                 : bake::FindModels(reference, element, find_files_);
      models.insert(models.end(), found.begin(), found.end());
    }
    return models;
  }

  // Adds a sprite, or refines one that an earlier entry made. `alone` says the entry is for this sprite only.
  void AddSprite(const JsonNode& entry, const std::vector<std::string>& models, bool alone) {
    if (requests_.size() >= limits::kTasksPerJob - 1) {
      return entry.Error("too-large",
                         fmt::format("a manifest may make {} sprites", limits::kTasksPerJob - 1));
    }
    const std::string name(entry["name"].Text(StemOf(models.front())));
    const auto [found, is_new] = by_identity_.try_emplace({name, models}, requests_.size());
    if (is_new) {
      requests_.push_back({name, models, defaults_});
      entries_.push_back(entry);
    }
    SpriteRequest& request = requests_[found->second];
    entries_[found->second] = entry;
    ReadSettings(entry, request.settings);
    Settings own;
    if (alone) ReadSettings(entry, own);
    request.own_patterns.merge(PatternsOf(own));
  }

  JsonNode defaults_node_;
  Settings defaults_;
  const Settings& flags_;
  const FindFiles& find_files_;
  std::vector<SpriteRequest> requests_;
  // For each sprite, the last entry that added or refined it.
  std::vector<JsonNode> entries_;
  std::map<std::pair<std::string, std::vector<std::string>>, size_t> by_identity_;
};

}  // namespace

std::vector<SpriteRequest> ReadManifest(std::string_view bytes, const std::string& file,
                                        const Settings& flags, const FindFiles& find_files,
                                        Problems& problems) {
  const std::unique_ptr<JsonDocument> document = JsonDocument::Parse(bytes, file, problems);
  if (!document) return {};
  const JsonNode root = document->root();
  const JsonNode sprites = root.Required()["sprites"].Required();
  if (sprites.IsArray() && sprites.Count() == 0) {
    sprites.Error("missing-value", R"(list a sprite here, such as {"model": "props/*.glb"})");
  }
  ManifestReader reader(root, flags, find_files);
  root.WarnOfUnreadKeys();
  // Globs come first, so that an entry for one model refines them wherever it stands.
  std::vector<JsonNode> entries = sprites.Elements();
  const auto is_glob = [](const JsonNode& model) { return HasWildcards(model.Text()); };
  std::ranges::stable_partition(entries, [&](const JsonNode& entry) {
    return std::ranges::any_of(OneOrMany(entry["model"]), is_glob);
  });
  for (const JsonNode& entry : entries) reader.ReadEntry(entry);
  return std::move(reader).Finish();
}

}  // namespace kiln::bake
