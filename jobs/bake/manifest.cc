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

namespace kiln::bake {
namespace {

using Settings = v1::BakeSettings;
using Strings = google::protobuf::RepeatedPtrField<std::string>;

constexpr const char* kNoPath = "(no path)";

std::vector<std::string_view> SettingKeys() {
  return {"frames",     "fit",   "scale",     "supersample",  "hide",       "back_mode",
          "vanish",     "bare",  "materials", "variants",     "ground",     "wang",
          "footprint",  "clips", "fps",       "attach",       "clips_from", "in_place",
          "projection", "tile",  "atlas",     "skip_missing", "variant"};
}

void ReadPatterns(const JsonNode& node, Strings& patterns) {
  if (node) patterns.Clear();
  for (const JsonNode& element : OneOrMany(node)) patterns.Add(std::string(element.Required().Text()));
}

int ReadWhole(const JsonNode& node, int fallback) {
  return static_cast<int>(node.Integer(INT32_MIN, INT32_MAX).value_or(fallback));
}

void CopyColor(const JsonNode& node, google::protobuf::RepeatedField<double>& color) {
  const glm::vec3 read = ReadColor(node, {});
  for (int i = 0; node && i < 3; ++i) color.Add(read[i]);
}

v1::MaterialOverride ReadOverride(std::string_view name, const JsonNode& node) {
  node.ExpectKeys({"color", "metallic", "roughness", "specular", "emissive", "emissive_strength", "vanish"});
  v1::MaterialOverride change;
  change.set_name(std::string(name));
  CopyColor(node["color"], *change.mutable_color());
  if (node["metallic"]) change.set_metallic(node["metallic"].Number(0, 0, 1));
  if (node["roughness"]) change.set_roughness(node["roughness"].Number(0, 0, 1));
  if (node["specular"]) change.set_specular(node["specular"].Number(0, 0, 1));
  if (node["emissive_strength"]) change.set_emissive_strength(node["emissive_strength"].Number(1, 0, 1e6));
  if (node["vanish"]) change.set_vanish(node["vanish"].Bool(false));
  if (!node["emissive"].IsBool()) {
    CopyColor(node["emissive"], *change.mutable_emissive());
  } else if (node["emissive"].Bool(false)) {
    change.set_emits_own_color(true);
  } else {
    change.mutable_emissive()->Resize(3, 0);
  }
  return change;
}

void ReadLook(const JsonNode& node, Settings& settings) {
  if (node["frames"]) settings.set_frames(ReadWhole(node["frames"], 1));
  if (node["supersample"]) settings.set_supersample(ReadWhole(node["supersample"], 4));
  if (node["tile"]) settings.set_tile_px(ReadWhole(node["tile"], 32));
  if (node["scale"]) settings.set_scale(node["scale"].Number(1));
  if (node["fit"]) settings.set_fit_units(node["fit"].Number(1));
  if (node["fit"] && node["scale"]) {
    node["fit"].Error("bad-value", "fit and scale both set the size; give only one");
  }
  if (const JsonNode mode = node["back_mode"]) {
    const auto known = BackModeNamed(mode.Text("peel"));
    known ? settings.set_back_mode(*known) : mode.Error("bad-value", R"(it must be "opposite" or "peel")");
  }
  if (const JsonNode projection = node["projection"]) {
    const auto known = ProjectionNamed(projection.Text("oblique"));
    known ? settings.set_projection(*known)
          : projection.Error("bad-value", R"(it must be "oblique" or "dimetric")");
  }
  // The more particular name is applied later, and wins.
  std::vector<std::string_view> names = node["materials"].Keys();
  const auto rank = [](std::string_view name) { return std::pair(!HasWildcards(name), name.size()); };
  std::stable_sort(names.begin(), names.end(),
                   [&](std::string_view a, std::string_view b) { return rank(a) < rank(b); });
  for (const std::string_view name : names) {
    *settings.add_materials() = ReadOverride(name, node["materials"][name]);
  }
  if (node["variant"]) settings.set_variant(std::string(node["variant"].Text()));
  if (node["skip_missing"]) settings.set_skip_missing(node["skip_missing"].Bool(false));
  ReadPatterns(node["hide"], *settings.mutable_hide());
  ReadPatterns(node["vanish"], *settings.mutable_vanish());
}

void ReadForm(const JsonNode& node, Settings& settings) {
  if (node["bare"]) settings.set_bare(node["bare"].Bool(false));
  if (node["variants"]) settings.set_variants(node["variants"].Bool(false));
  if (node["ground"]) settings.set_ground(node["ground"].Bool(false));
  if (node["atlas"]) settings.set_atlas(node["atlas"].Bool(false));
  if (node["wang"]) settings.set_wang_p(node["wang"].Number(0));
  if (const JsonNode footprint = node["footprint"]) {
    std::array<double, 2> unchecked{};
    footprint.ReadNumbers(unchecked);
    settings.set_footprint_x(footprint.IsArray() ? ReadWhole(footprint.At(0), 1) : 1);
    settings.set_footprint_y(footprint.IsArray() ? ReadWhole(footprint.At(1), 1) : 1);
  }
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
    defaults_node_.ExpectKeys(SettingKeys());
    ReadSettings(defaults_node_, defaults_);
  }

  void ReadEntry(const JsonNode& entry) {
    std::vector<std::string_view> keys = SettingKeys();
    keys.insert(keys.end(), {"name", "model"});
    entry.ExpectKeys(keys);
    if (const std::string reason = WhyNotTypedName(entry["name"].Text()); !reason.empty())
      entry["name"].Error("bad-name", reason);
    Settings settings = defaults_;
    ReadSettings(entry, settings);
    Overlay(flags_, settings);
    const std::vector<std::string> models = FindModels(entry["model"].Required());
    if (MakesVariants(settings) && models.size() > kMaxVariants) {
      return entry["model"].Error(
          "too-large", fmt::format("{} variants are over the limit of {}", models.size(), kMaxVariants));
    }
    if (MakesVariants(settings) && !models.empty()) return Place(entry, models, true);
    if (entry["name"] && models.size() > 1) {
      return entry["name"].Error(
          "bad-value",
          fmt::format("this entry makes {} sprites, which cannot share a name; remove it, or set variants",
                      models.size()));
    }
    for (const std::string& model : models) Place(entry, {model}, models.size() == 1);
  }

  std::vector<Order> Finish() && {
    for (size_t i = 0; i < orders_.size(); ++i) {
      Overlay(flags_, orders_[i].settings);
      for (const SettingFault& fault : FindFaults(orders_[i].settings)) {
        const std::string key = fault.key == "clip" ? "clips" : fault.key;
        const JsonNode& entry = entries_[i];
        if (entry[key] || !defaults_node_[key]) {
          entry[key].Error("bad-value", key + ' ' + fault.complaint);
        } else if (MakesVariants(orders_[i].settings)) {
          entry.Error("bad-value",
                      fmt::format("{} {}; this entry takes it from the defaults, so give it its own", key,
                                  fault.complaint));
        } else {
          defaults_node_[key].Error("bad-value", key + ' ' + fault.complaint);
        }
      }
    }
    return std::move(orders_);
  }

 private:
  void ReadSettings(const JsonNode& node, Settings& settings) const {
    ReadLook(node, settings);
    ReadForm(node, settings);
    ReadPatterns(node["clips"], *settings.mutable_clips());
    if (node["fps"]) settings.set_fps(node["fps"].Number(12));
    if (node["in_place"]) settings.set_in_place(node["in_place"].Bool(false));
    if (node["clips_from"]) settings.clear_clips_from();
    for (std::string& file : FindModels(node["clips_from"])) settings.add_clips_from(std::move(file));
    if (node["attach"]) settings.clear_attach();
    for (const JsonNode& element : OneOrMany(node["attach"])) {
      std::optional<v1::Attachment> attachment = ParseAttachment(element.Text("?@?"));
      if (!attachment || HasWildcards(attachment->model())) {
        element.Error("bad-value", R"(it must be one model and a node, as in "axe.glb@hand.R")");
        continue;
      }
      attachment->set_model(FindModels(attachment->model(), element).front());
      *settings.add_attach() = *attachment;
    }
  }

  // With none, it reports that and gives the reference itself, so that the entry's other faults are found.
  std::vector<std::string> FindModels(std::string_view reference, const JsonNode& node) const {
    WarnIfAbsolute(reference, node);
    std::vector<std::string> found = find_files_(reference);
    if (HasWildcards(reference)) {
      std::erase_if(found, [](const std::string& file) { return !HasModelExtension(file); });
    }
    std::sort(found.begin(), found.end(), NaturallyBefore);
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

  // An entry for a sprite that an earlier one made, as by a glob, refines it.
  void Place(const JsonNode& entry, const std::vector<std::string>& models, bool alone) {
    if (orders_.size() >= limits::kTasksPerJob - 1) {
      return entry.Error("too-large",
                         fmt::format("a manifest may make {} sprites", limits::kTasksPerJob - 1));
    }
    const std::string name(entry["name"].Text(StemOf(models.front())));
    const auto [found, is_new] = by_identity_.try_emplace({name, models}, orders_.size());
    if (is_new) {
      orders_.push_back({name, models, defaults_});
      entries_.push_back(entry);
    }
    Order& order = orders_[found->second];
    entries_[found->second] = entry;
    ReadSettings(entry, order.settings);
    Settings own;
    if (alone) ReadSettings(entry, own);
    order.own_patterns.merge(PatternsOf(own));
  }

  JsonNode defaults_node_;
  Settings defaults_;
  const Settings& flags_;
  const FindFiles& find_files_;
  std::vector<Order> orders_;
  // For each order, the last entry that made it.
  std::vector<JsonNode> entries_;
  std::map<std::pair<std::string, std::vector<std::string>>, size_t> by_identity_;
};

}  // namespace

std::vector<Order> ReadManifest(std::string_view bytes, const std::string& file, const Settings& flags,
                                const FindFiles& find_files, Problems& problems) {
  const std::unique_ptr<JsonDocument> document = JsonDocument::Parse(bytes, file, problems);
  if (!document) return {};
  const JsonNode root = document->root();
  root.Required().ExpectKeys({"defaults", "sprites"});
  const JsonNode sprites = root["sprites"].Required();
  if (sprites.IsArray() && sprites.Count() == 0) {
    sprites.Error("missing-value", R"(list a sprite here, such as {"model": "props/*.glb"})");
  }
  ManifestReader reader(root, flags, find_files);
  // Globs come first, so that an entry for one model refines them wherever it stands.
  std::vector<JsonNode> entries = sprites.Elements();
  std::stable_partition(entries.begin(), entries.end(), [](const JsonNode& entry) {
    const std::vector<JsonNode> models = OneOrMany(entry["model"]);
    return std::any_of(models.begin(), models.end(),
                       [](const JsonNode& model) { return HasWildcards(model.Text()); });
  });
  for (const JsonNode& entry : entries) reader.ReadEntry(entry);
  return std::move(reader).Finish();
}

}  // namespace kiln::bake
