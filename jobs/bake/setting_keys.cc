#include "jobs/bake/setting_keys.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_values.h"
#include "formats/model/outline.h"
#include "formats/palette/typed_color.h"
#include "formats/references.h"
#include "jobs/kit/option_keys.h"

namespace kiln::bake {
namespace {

void ReportAt(const JsonNode& node, const absl::Status& status) {
  if (!status.ok()) node.Error("bad-value", MessageOf(status));
}

void CopyColor(const JsonNode& node, google::protobuf::RepeatedField<double>& color) {
  const glm::vec3 read = ReadColor(node, {});
  for (int i = 0; node && i < 3; ++i) color.Add(read[i]);
}

void ReadOverride(const JsonNode& node, v1::MaterialOverride& change) {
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
}

// One item of a list of messages, as a manifest writes it.
struct ItemNode {
  // Its key, in a keyed list.
  std::optional<std::string> name;
  JsonNode node;
};

std::vector<ItemNode> ItemsIn(const OptionField& option, const JsonNode& list) {
  std::vector<ItemNode> items;
  if (!option.about().keyed() || (!list.IsObject() && !option.flag().empty())) {
    for (const JsonNode& node : OneOrMany(list)) items.push_back({std::nullopt, node.Required()});
    return items;
  }
  for (const std::string_view name : list.Keys()) items.push_back({std::string(name), list[name].Required()});
  // Globs and short names come first, so that the more specific name wins.
  if (option.about().adds_up() || option.about().key() == "materials") {
    std::ranges::sort(items, {}, [](const ItemNode& item) {
      return std::tuple(!HasWildcards(*item.name), item.name->size(), *item.name);
    });
  }
  return items;
}

void ReadValue(const OptionField& option, const JsonNode& node, Message& holder);

// Adds an item to the holder's list, and returns it. Text that is wrong adds none, and gives null.
Message* ReadItem(const OptionField& option, const ItemNode& source, Message& holder) {
  const auto& [name, node] = source;
  if (!node.IsObject() && !option.flag().empty()) {
    const std::string text(ReadPath(node, "?"));
    const absl::StatusOr<Message*> item =
        option.AddTypedItem(name ? *name + '=' + text : text, holder, Naming::kKey);
    ReportAt(node, item.status());
    return item.value_or(nullptr);
  }
  Message& item = option.AddItem(holder);
  if (name) item.GetReflection()->SetString(&item, item.GetDescriptor()->field(0), *name);
  if (name && option.about().members_size() == 1) {
    ReadValue(OptionsOf(item).front(), node, item);
    return &item;
  }
  if (auto* change = dynamic_cast<v1::MaterialOverride*>(&item)) {
    ReadOverride(node, *change);
  } else {
    for (const OptionField& member : OptionsOf(item)) {
      const JsonNode value = node[member.about().key()];
      ReadValue(member, member.about().required() ? value.Required() : value, item);
    }
  }
  node.WarnOfUnreadKeys();
  return &item;
}

void ReadValue(const OptionField& option, const JsonNode& node, Message& holder) {
  if (option.lists_messages()) {
    for (const ItemNode& item : ItemsIn(option, node)) ReadItem(option, item, holder);
    return;
  }
  for (const TypedValue& typed : ReadTypedValues(option, node))
    ReportAt(typed.node, option.Add(typed.text, holder, Naming::kKey));
}

// Returns the one file that a path names, or else reports that and returns the path.
std::string FindFile(const std::string& reference, const JsonNode& node, const FindFiles& find_files) {
  WarnIfAbsolute(reference, node);
  if (HasWildcards(reference)) {
    node.Error("bad-value",
               fmt::format("\"{}\" must name one file, with no * or ?", Printable(reference, 300)));
    return reference;
  }
  const std::vector<std::string> found = find_files(reference);
  if (!found.empty()) return found.front();
  node.Error("missing-file", fmt::format("\"{}\" was not found; check it from this file's folder",
                                         Printable(reference, 300)));
  return reference;
}

// A layer with a star in its name stands for one of each model that its glob matches.
void AddLayers(v1::Layer layer, const JsonNode& node, const FindFiles& find_files,
               v1::BakeSettings& settings) {
  const std::string glob = std::exchange(*layer.mutable_model(), "");
  const std::string name = layer.name();
  ForEachInput(layer, [&](std::string& path) { path = FindFile(path, node, find_files); });
  for (const std::string& model : FindModels(glob, node, find_files)) {
    layer.set_model(model);
    layer.set_name(absl::StrReplaceAll(name, {{"*", std::string(StemOf(model))}}));
    *settings.add_layers() = layer;
  }
}

void ReadSetting(const OptionField& option, const JsonNode& node, const FindFiles& find_files,
                 v1::BakeSettings& settings) {
  if (option.lists_messages()) {
    for (const ItemNode& source : ItemsIn(option, node)) {
      Message* item = ReadItem(option, source, settings);
      const auto* layer = dynamic_cast<v1::Layer*>(item);
      if (layer != nullptr && HasWildcards(layer->name()) && !layer->model().empty()) {
        const std::unique_ptr<v1::Layer> pattern(settings.mutable_layers()->ReleaseLast());
        AddLayers(*pattern, source.node, find_files, settings);
      } else if (item != nullptr) {
        ForEachInput(*item, [&](std::string& path) { path = FindFile(path, source.node, find_files); });
      }
    }
    return;
  }
  for (const TypedValue& typed : ReadTypedValues(option, node)) {
    std::vector texts = {typed.text};
    if (!option.InputIn(typed.text).empty())
      texts = option.about().repeated() ? FindModels(typed.text, typed.node, find_files)
                                        : std::vector{FindFile(typed.text, typed.node, find_files)};
    for (const std::string& text : texts) ReportAt(typed.node, option.Add(text, settings, Naming::kKey));
  }
}

}  // namespace

void ReadSettings(const JsonNode& node, const FindFiles& find_files, v1::BakeSettings& settings) {
  v1::BakeSettings given;
  for (const OptionField& option : OptionsOf(given)) {
    const JsonNode value = node[option.about().key()];
    if (!value) continue;
    if (!option.about().adds_up()) option.Clear(settings);
    ReadSetting(option, value, find_files, given);
  }
  if (given.has_projection()) ClearAngles(settings);
  settings.MergeFrom(given);
}

std::vector<std::string> FindModels(std::string_view reference, const JsonNode& node,
                                    const FindFiles& find_files) {
  WarnIfAbsolute(reference, node);
  std::vector<std::string> found = find_files(reference);
  if (HasWildcards(reference)) {
    std::erase_if(found, [](const std::string& file) { return !HasModelExtension(file); });
  }
  std::ranges::sort(found, NaturallyBefore);
  if (!found.empty()) return found;
  node.Error("missing-file", fmt::format("\"{}\" matches no model; check it from this file's folder",
                                         Printable(reference, 300)));
  return {std::string(reference)};
}

}  // namespace kiln::bake
