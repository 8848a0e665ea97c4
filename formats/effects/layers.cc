#include "formats/effects/layers.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "render/effects/shape.h"

namespace kiln {
namespace {

using Keys = std::vector<std::string_view>;
using Field = std::function<JsonNode(const char*)>;

constexpr double kFarthest = limits::kEffectReach;
constexpr size_t kMostKeys = 256;
// These may be written in a layer's shape too.
constexpr std::array kSharedKeys = {"travel", "arc", "lift", "repeat", "alpha", "emission"};

Keys WithCueKeys(Keys keys) {
  keys.insert(keys.end(), {"at", "height", "forward", "start", "stagger", "life", "stay", "travel", "arc",
                           "lift", "palette"});
  return keys;
}

std::optional<Envelope> ReadEnvelope(const JsonNode& node, double min, double max) {
  if (!node) return std::nullopt;
  if (node.IsNumber()) return Envelope{{{0, ReadFloat(node, 1, min, max)}}};
  if (!node.IsArray() || node.Count() == 0 || node.Count() > kMostKeys || !node.At(0).IsArray()) {
    node.Error("bad-value",
               fmt::format("a curve is a number, or up to {} keys such as [[0, 1], [1, 0]]", kMostKeys));
    return std::nullopt;
  }
  Envelope envelope{.keys = std::vector<glm::vec2>()};
  for (const JsonNode& key : node.Elements()) {
    if (!key.IsArray() || key.Count() != 2) {
      key.Error("bad-value", "a curve's key is [t, value]");
      continue;
    }
    const float before = envelope.keys.empty() ? 0 : envelope.keys.back().x;
    const float t = ReadFloat(key.At(0).Required(), before, 0, 1);
    if (t < before)
      key.Error("curve-order",
                fmt::format("t goes back from {} to {}; put the curve's keys in order", before, t));
    envelope.keys.emplace_back(t, ReadFloat(key.At(1).Required(), 1, min, max));
  }
  return envelope.keys.empty() ? std::nullopt : std::optional(envelope);
}

void ReadCue(const Field& field, const PaletteReader& read_palette, Cue& cue) {
  if (const auto at = ReadChoice(field("at"), kAnchorNames)) cue.at = static_cast<Anchor>(*at);
  cue.height = ReadFloat(field("height"), cue.height, -kFarthest, kFarthest);
  cue.forward = ReadFloat(field("forward"), 0, -kFarthest, kFarthest);
  cue.start = field("start").Number(0, 0, limits::kEffectSeconds);
  cue.stagger = field("stagger").Number(0, 0, limits::kEffectSeconds);
  if (field("life")) cue.life = field("life").Number(1, 0.001, limits::kEffectSeconds);
  cue.stay = field("stay").Bool(false);
  cue.travel = ReadEnvelope(field("travel"), -10, 10);
  cue.arc = ReadFloat(field("arc"), 0, -kFarthest, kFarthest);
  cue.lift = ReadEnvelope(field("lift"), -20, 20).value_or(Envelope());
  cue.palette = read_palette(field("palette"));
}

const ShapeKind* ReadKind(const JsonNode& node) {
  const std::string_view name = node.Required().Text("bolt");
  const ShapeKind* kind = FindShape(AsciiLower(name));
  if (kind == nullptr) {
    Keys names;
    for (const ShapeKind& known : AllShapes()) names.push_back(known.name);
    node.Error("unknown-shape", fmt::format(R"(there is no shape "{}"; the nearest is "{}", and all are {})",
                                            Printable(name, 60), NearestName(name, names),
                                            JoinNames(std::vector<std::string>(names.begin(), names.end()))));
  }
  return node ? kind : nullptr;
}

float ReadParameter(const JsonNode& node, const Parameter& parameter) {
  switch (parameter.type) {
    case Parameter::kCount:
      return static_cast<float>(node.Integer(static_cast<int>(parameter.min), static_cast<int>(parameter.max))
                                    .value_or(static_cast<int>(parameter.usual)));
    case Parameter::kSwitch:
      return node.Bool(false) ? 1 : 0;
    case Parameter::kNumber:
      break;
  }
  return static_cast<float>(
      node.Number(parameter.usual, Rounded(parameter.min, 4), Rounded(parameter.max, 4)));
}

Keys LayerKeys() {
  return WithCueKeys({"shape", "scale", "flat_scale", "alpha", "progress", "spin", "reshape", "solid",
                      "emission", "repeat"});
}

Keys ShapeKeys(const ShapeKind* kind) {
  Keys keys = {"kind"};
  keys.insert(keys.end(), kSharedKeys.begin(), kSharedKeys.end());
  for (size_t i = 0; kind != nullptr && i < kind->parameters.size(); ++i)
    keys.push_back(kind->parameters[i].name);
  return keys;
}

// A key that is known on the other level is more likely misplaced than misspelt.
void ExpectKeys(const JsonNode& node, Keys known, const Keys& others, const char* where) {
  for (const std::string_view key : others) {
    if (!node[key] || std::find(known.begin(), known.end(), key) != known.end()) continue;
    known.push_back(key);
    node[key].Warning("unknown-key", fmt::format("\"{}\" was ignored, as it belongs {}", key, where));
  }
  node.ExpectKeys(known);
}

void ReadParameters(const JsonNode& shape, Layer& layer) {
  for (size_t i = 0; i < layer.parameters.size(); ++i) {
    const Parameter& parameter = layer.kind->parameters[i];
    layer.parameters[i] = ReadParameter(shape[parameter.name], parameter);
  }
  ExpectKeys(shape, ShapeKeys(layer.kind), LayerKeys(), R"(on the layer, beside "shape")");
}

}  // namespace

double ReadRepeat(const JsonNode& node, double fallback) {
  return node.IsNumber() && node.Number(0) == 0 ? 0 : node.Number(fallback, 0.01, limits::kEffectSeconds);
}

std::optional<Layer> ReadLayer(const JsonNode& node, const PaletteReader& read_palette, double& repeat) {
  if (!node.IsObject()) {
    node.Error("wrong-type", R"(a layer is an object, such as {"shape": "bolt"})");
    return std::nullopt;
  }
  const JsonNode shape = node["shape"];
  const ShapeKind* kind = ReadKind(shape.IsObject() ? shape["kind"] : shape);
  ExpectKeys(node, LayerKeys(), ShapeKeys(kind), R"(within "shape": {"kind": ...})");
  // With an unknown kind, the rest is still read for its faults.
  Layer layer = kind != nullptr ? kind->NewLayer() : Layer();
  if (kind != nullptr && shape.IsObject()) ReadParameters(shape, layer);
  const auto field = [&](const char* key) {
    const bool is_shared =
        std::find(kSharedKeys.begin(), kSharedKeys.end(), std::string_view(key)) != kSharedKeys.end();
    if (!is_shared || !shape.IsObject() || !shape[key]) return node[key];
    if (node[key]) node[key].Warning("duplicate-key", "the shape has this key too, and its value was used");
    return shape[key];
  };
  ReadCue(field, read_palette, layer.cue);
  layer.scale = ReadEnvelope(field("scale"), 0, 50);
  layer.flat_scale = ReadEnvelope(field("flat_scale"), 0, 50);
  layer.alpha = ReadEnvelope(field("alpha"), 0, 1);
  layer.progress = ReadEnvelope(field("progress"), 0, 1);
  layer.spin_degrees = ReadFloat(field("spin"), 0, -36'000, 36'000);
  layer.reshape = ReadRepeat(field("reshape"), layer.reshape);
  layer.solid = field("solid").Bool(layer.solid);
  if (kind != nullptr && layer.solid != kind->solid) layer.emission = layer.solid ? 0 : 1;
  layer.emission = ReadFloat(field("emission"), layer.emission, 0, 100);
  repeat =
      ReadRepeat(field("repeat"), kind != nullptr && kind->name == "loop" ? layer.cue.life.value_or(1) : 0);
  return kind != nullptr ? std::optional(std::move(layer)) : std::nullopt;
}

EffectLight ReadLight(const JsonNode& node, const PaletteReader& read_palette) {
  node.ExpectKeys(WithCueKeys({"tone", "range", "intensity", "flicker"}));
  EffectLight light;
  ReadCue([&](const char* key) { return node[key]; }, read_palette, light.cue);
  light.tone = static_cast<int>(node["tone"].Integer(0, 3).value_or(light.tone));
  light.range = ReadFloat(node["range"], light.range, 0.01, 100);
  light.intensity = ReadEnvelope(node["intensity"], 0, 1e9);
  light.flicker = ReadFloat(node["flicker"], 0, 0, 1);
  return light;
}

}  // namespace kiln
