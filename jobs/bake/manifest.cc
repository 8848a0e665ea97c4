#include "jobs/bake/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "formats/model/outline.h"
#include "formats/references.h"
#include "formats/sprite/description.h"
#include "jobs/kit/option_keys.h"

namespace kiln::bake {
namespace {

using Settings = v1::BakeSettings;
using Strings = google::protobuf::RepeatedPtrField<std::string>;

constexpr const char* kNoPath = "(no path)";

void ReportAt(const JsonNode& node, const absl::Status& status) {
  if (!status.ok()) node.Error("bad-value", MessageOf(status));
}

void CopyColor(const JsonNode& node, google::protobuf::RepeatedField<double>& color) {
  const glm::vec3 read = ReadColor(node, {});
  for (int i = 0; node && i < 3; ++i) color.Add(read[i]);
}

v1::MaterialOverride ReadOverride(std::string_view name, const JsonNode& node) {
  v1::MaterialOverride change;
  change.set_name(std::string(name));
  for (const OptionField& option : OptionsOf(change)) {
    // The lists are colours, which may also be written as text.
    if (option.about().repeated()) continue;
    for (const auto& [text, place] : ReadTypedValues(option, node[option.about().key()]))
      ReportAt(place, option.Add(text, change, Naming::kKey));
  }
  CopyColor(node["color"], *change.mutable_color());
  if (node["ramp"] && ExpectLength(node["ramp"], 1, 9, "it must list 1 to 9 colours, from dark to light")) {
    for (const JsonNode& color : node["ramp"].Elements()) {
      const std::string text(color.Required().Text("#000000"));
      ParseTypedColor(text) ? change.add_ramp(text)
                            : color.Error("bad-value", R"(it must be a colour such as "#1a1c2c")");
    }
  }
  if (!node["emissive"].IsBool()) {
    CopyColor(node["emissive"], *change.mutable_emissive());
  } else if (node["emissive"].Bool(false)) {
    change.set_emits_own_color(true);
  } else {
    change.mutable_emissive()->Resize(3, 0);
  }
  node.WarnOfUnreadKeys();
  return change;
}

// Reads the material overrides. Globs and short names come first, so that the more specific name wins.
void ReadOverrides(const JsonNode& materials, Settings& settings) {
  std::vector<std::string_view> names = materials.Keys();
  std::ranges::sort(names, {},
                    [](std::string_view name) { return std::tuple(!HasWildcards(name), name.size(), name); });
  for (const std::string_view name : names) *settings.add_materials() = ReadOverride(name, materials[name]);
}

std::set<std::string> PatternsOf(const Settings& settings) {
  std::set<std::string> patterns;
  for (const Strings* list : {&settings.hide(), &settings.vanish(), &settings.clips()}) {
    patterns.insert(list->begin(), list->end());
  }
  for (const v1::MaterialOverride& change : settings.materials()) patterns.insert(change.name());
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

  // Each key that `node` has replaces that setting, even with an empty list.
  void ReadSettings(const JsonNode& node, Settings& settings) const {
    Settings given;
    for (const OptionField& option : OptionsOf(given)) {
      const JsonNode value = node[option.about().key()];
      if (!value || !option.about().members().empty()) continue;
      option.Clear(settings);
      for (const TypedValue& typed : ReadTypedValues(option, value)) {
        for (const std::string& text : WithModelsFound(option, typed))
          ReportAt(typed.node, option.Add(text, given, Naming::kKey));
      }
    }
    ReadOverrides(node["materials"], given);
    if (given.has_projection()) ClearAngles(settings);
    settings.MergeFrom(given);
  }

  // Returns the value once for each model that its path or glob matches, or as it is if it names none.
  std::vector<std::string> WithModelsFound(const OptionField& option, const TypedValue& typed) const {
    const std::string reference = option.InputIn(typed.text);
    if (reference.empty()) return {typed.text};
    if (option.flag() == "--palette") return FindPalette(typed);
    const std::string rest = typed.text.substr(reference.size());
    if (!rest.empty() && HasWildcards(reference)) {
      typed.node.Error("bad-value", R"(it must be one model and a node, as in "axe.glb@hand.R")");
      return {};
    }
    std::vector<std::string> texts = FindModels(reference, typed.node);
    for (std::string& text : texts) text += rest;
    return texts;
  }

  std::vector<std::string> FindPalette(const TypedValue& typed) const {
    WarnIfAbsolute(typed.text, typed.node);
    std::vector<std::string> found =
        HasWildcards(typed.text) ? std::vector<std::string>() : find_files_(typed.text);
    if (found.empty())
      typed.node.Error("missing-file", fmt::format("\"{}\" was not found; check it from this file's folder",
                                                   Printable(typed.text, 300)));
    return found;
  }

  // Returns the models that a reference matches. If there are none, it reports that and returns the reference
  // itself, so that the entry's other faults are still found.
  std::vector<std::string> FindModels(std::string_view reference, const JsonNode& node) const {
    WarnIfAbsolute(reference, node);
    std::vector<std::string> found = find_files_(reference);
    if (HasWildcards(reference)) {
      std::erase_if(found, [](const std::string& file) { return !HasModelExtension(file); });
    }
    std::ranges::sort(found, NaturallyBefore);
    if (!found.empty()) return found;
    node.Error("missing-file", fmt::format("\"{}\" matches no model; check it from this file's folder",
                                           Printable(reference, 300)));
    return {std::string(reference)};
  }

  std::vector<std::string> FindModels(const JsonNode& node) const {
    std::vector<std::string> models;
    for (const JsonNode& element : OneOrMany(node)) {
      // A value that is no path has an error already.
      const std::string_view reference = ReadPath(element.Required(), kNoPath);
      const std::vector<std::string> found =
          reference == kNoPath ? std::vector<std::string>{kNoPath} : FindModels(reference, element);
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
