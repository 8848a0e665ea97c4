#include "formats/sprite/layer_index.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_values.h"
#include "formats/document/json_writer.h"

namespace kiln {
namespace {

constexpr size_t kMostNames = 1000;

JsonValue OrderJson(const LayerIndex::Order& order) {
  return JsonValue::Object({{"clip", order.clip}, {"steps", OrderStepsJson(order)}});
}

bool CanNameFolder(const JsonNode& name) {
  if (IsPortableFileName(name.Required().Text())) return true;
  if (name.IsText()) name.Error("bad-name", "it cannot be a folder's name; bake the sprite again");
  return false;
}

std::vector<std::string> ReadKnownNames(const JsonNode& list, const std::vector<std::string>& known) {
  std::vector<std::string> names;
  for (const JsonNode& name : list.Elements()) {
    if (std::ranges::count(known, names.emplace_back(name.Required().Text())) == 0)
      name.Error("unknown-layer", "this file lists nothing of this name; bake the sprite again");
  }
  return names;
}

LayerIndex::Order ReadOrder(const JsonNode& node, int layers) {
  LayerIndex::Order order{std::string(node["clip"].Required().Text())};
  for (const JsonNode& step : node["steps"].Required().Elements()) {
    std::vector<std::vector<int>>& facings = order.steps.emplace_back();
    for (const JsonNode& facing : step.Required().Elements()) {
      std::vector<int>& numbers = facings.emplace_back();
      for (const JsonNode& number : facing.Required().Elements())
        numbers.push_back(number.Required().Integer(0, 0, layers - 1));
      if (std::ssize(numbers) != layers || std::set(numbers.begin(), numbers.end()).size() != numbers.size())
        facing.Error("bad-value", "it must list each layer once; bake the sprite again");
    }
  }
  node.WarnOfUnreadKeys();
  return order;
}

}  // namespace

std::string FolderOfPiece(const std::string& skin, const std::string& layer) {
  return JoinPath(skin.empty() ? "" : "skins/" + skin, layer.empty() ? "" : "layers/" + layer);
}

std::vector<std::string> Attire::Folders() const {
  std::vector<std::string> folders = {FolderOfPiece(skin, "")};
  for (const std::string& layer : layers) folders.push_back(FolderOfPiece(skin, layer));
  return folders;
}

std::vector<std::string> LayerIndex::Names() const {
  std::vector<std::string> names;
  std::ranges::transform(outfits, std::back_inserter(names), &Outfit::name);
  std::ranges::transform(layers, std::back_inserter(names), &Layer::name);
  names.insert(names.end(), skins.begin(), skins.end());
  return names;
}

Attire LayerIndex::Wear(std::span<const std::string> names) const {
  std::vector<std::string> worn;
  for (const std::string& name : names) {
    const auto outfit = std::ranges::find(outfits, name, &Outfit::name);
    std::ranges::copy(outfit == outfits.end() ? std::vector{name} : outfit->wears, std::back_inserter(worn));
  }
  Attire attire;
  std::set<std::string> hidden;
  for (const std::string& name : worn) {
    if (std::ranges::count(skins, name) > 0) attire.skin = name;
    const auto layer = std::ranges::find(layers, name, &Layer::name);
    if (layer != layers.end()) hidden.insert(layer->hides.begin(), layer->hides.end());
  }
  for (const Layer& layer : layers) {
    if (std::ranges::count(worn, layer.name) > 0 && !hidden.contains(layer.name))
      attire.layers.push_back(layer.name);
  }
  return attire;
}

JsonValue OrderStepsJson(const LayerIndex::Order& order) {
  return JsonValue::ArrayOf(order.steps, [](const std::vector<std::vector<int>>& facings) {
    return JsonValue::ArrayOf(facings,
                              [](const std::vector<int>& layers) { return JsonValue::ArrayOf(layers); })
        .OnOneLine();
  });
}

void WriteWardrobe(const LayerIndex& index, JsonValue& json) {
  const auto layer_json = [](const LayerIndex::Layer& layer) {
    return JsonValue::Object({{"name", layer.name}, {"hides", JsonValue::ArrayOf(layer.hides)}}).OnOneLine();
  };
  const auto outfit_json = [](const LayerIndex::Outfit& outfit) {
    return JsonValue::Object({{"name", outfit.name}, {"wears", JsonValue::ArrayOf(outfit.wears)}})
        .OnOneLine();
  };
  json.Set("layers", JsonValue::ArrayOf(index.layers, layer_json));
  json.Set("skins", JsonValue::ArrayOf(index.skins).OnOneLine());
  json.Set("outfits", JsonValue::ArrayOf(index.outfits, outfit_json));
}

std::string LayerIndexJson(const LayerIndex& index) {
  JsonValue json = JsonValue::Object({{"version", 1}, {"body_height_range", index.body_height_range}});
  WriteWardrobe(index, json);
  json.Set("order", JsonValue::ArrayOf(index.orders, OrderJson));
  return json.Text();
}

LayerIndex ReadLayerIndex(const JsonNode& root) {
  root["version"].Required().Integer(1, 1);
  LayerIndex index{root["body_height_range"].Required().Number(0)};
  for (const char* list : {"layers", "skins", "outfits"}) {
    if (root[list].Count() > kMostNames) {
      root[list].Error("too-large", fmt::format("it may have {} entries", kMostNames));
      return index;
    }
  }
  std::vector<JsonNode> layers = root["layers"].Required().Elements();
  std::erase_if(layers, [](const JsonNode& layer) { return !CanNameFolder(layer["name"]); });
  for (const JsonNode& layer : layers) index.layers.push_back({std::string(layer["name"].Text())});
  const std::vector<std::string> layer_names = index.Names();
  for (size_t i = 0; i < layers.size(); ++i) {
    index.layers[i].hides = ReadKnownNames(layers[i]["hides"], layer_names);
    layers[i].WarnOfUnreadKeys();
  }
  for (const JsonNode& skin : root["skins"].Elements()) {
    if (CanNameFolder(skin)) index.skins.emplace_back(skin.Text());
  }
  const std::vector<std::string> pieces = index.Names();
  for (const JsonNode& outfit : root["outfits"].Elements()) {
    index.outfits.push_back(
        {std::string(outfit["name"].Required().Text()), ReadKnownNames(outfit["wears"], pieces)});
    outfit.WarnOfUnreadKeys();
  }
  for (const JsonNode& order : root["order"].Elements())
    index.orders.push_back(ReadOrder(order, static_cast<int>(root["layers"].Count())));
  root.WarnOfUnreadKeys();
  return index;
}

}  // namespace kiln
