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

// Returns the value of one of a layer's or a light's keys.
using Field = std::function<JsonNode(const char*)>;

constexpr double kFarthest = limits::kEffectReach;
constexpr size_t kMostKeys = 256;
// A layer's shape may hold these keys in the layer's place.
constexpr std::array kSharedKeys = {"travel", "arc", "lift", "repeat", "alpha", "emission"};

std::optional<Envelope> ReadEnvelope(const JsonNode& node, double min, double max) {
  node.Trace({"curve", min, max});
  if (!node) return std::nullopt;
  if (node.IsNumber()) return Envelope{{{0, ReadFloat(node, 1, min, max)}}};
  if (!node.IsArray() || node.Count() == 0 || node.Count() > kMostKeys || !node.At(0).IsArray()) {
    node.Error("bad-value",
               fmt::format("a curve is a number, or up to {} keys such as [[0, 1], [1, 0]]", kMostKeys));
    return std::nullopt;
  }
  Envelope envelope{.keys = std::vector<glm::vec2>()};
  for (const JsonNode& key : node.Elements()) {
    if (!ExpectLength(key, 2, 2, "a curve's key is [t, value]")) continue;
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
  ReadInto(field("at"), cue.at, kAnchorNames);
  cue.height = ReadFloat(field("height"), cue.height, -kFarthest, kFarthest);
  cue.forward = ReadFloat(field("forward"), 0, -kFarthest, kFarthest);
  cue.start = field("start").Number(0, 0, limits::kEffectSeconds);
  cue.stagger = field("stagger").Number(0, 0, limits::kEffectSeconds);
  ReadInto(field("life"), cue.life, 0.001, limits::kEffectSeconds);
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
    std::vector<std::string_view> names;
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
      return static_cast<float>(node.Integer(static_cast<int>(parameter.default_value),
                                             static_cast<int>(parameter.min),
                                             static_cast<int>(parameter.max)));
    case Parameter::kSwitch:
      return node.Bool(false) ? 1 : 0;
    case Parameter::kNumber:
      break;
  }
  return ReadFloat(node, parameter.default_value, Rounded(parameter.min, 4), Rounded(parameter.max, 4));
}

// Warns of unread keys in a layer and its shape. A key of one found in the other is probably just misplaced.
void WarnOfUnreadLayerKeys(const JsonNode& layer, const ShapeKind* kind) {
  const JsonNode shape = layer["shape"];
  const auto warn_if_misplaced = [](const JsonNode& object, std::string_view key, const char* home) {
    if (object.Has(key) && !object.WasAskedFor(key))
      object[key].Warning("unknown-key", fmt::format("\"{}\" was ignored, as it belongs {}", key, home));
  };
  if (kind != nullptr && shape.IsObject()) {
    for (const std::string_view key : shape.Keys()) {
      if (layer.WasAskedFor(key)) warn_if_misplaced(shape, key, R"(on the layer, beside "shape")");
    }
    shape.WarnOfUnreadKeys();
  }
  constexpr const char* kInShape = R"(within "shape": {"kind": ...})";
  warn_if_misplaced(layer, "kind", kInShape);
  for (size_t i = 0; kind != nullptr && i < kind->parameters.size(); ++i)
    warn_if_misplaced(layer, kind->parameters[i].name, kInShape);
  layer.WarnOfUnreadKeys();
}

}  // namespace

double ReadRepeat(const JsonNode& node, double fallback) {
  node.Trace({"number", 0, limits::kEffectSeconds});
  return node.IsNumber() && node.Number(0) == 0 ? 0 : node.Number(fallback, 0.01, limits::kEffectSeconds);
}

std::optional<Layer> ReadLayer(const JsonNode& node, const PaletteReader& read_palette, double& repeat) {
  if (!node.IsObject()) {
    node.Error("wrong-type", R"(a layer is an object, such as {"shape": "bolt"})");
    return std::nullopt;
  }
  const JsonNode shape = node["shape"];
  const ShapeKind* kind = ReadKind(shape.IsObject() ? shape["kind"] : shape);
  // With an unknown kind, the other keys are still read, to report their errors.
  Layer layer = kind != nullptr ? kind->NewLayer() : Layer();
  for (size_t i = 0; kind != nullptr && shape.IsObject() && i < layer.parameters.size(); ++i)
    layer.parameters[i] = ReadParameter(shape[kind->parameters[i].name], kind->parameters[i]);
  const auto field = [&](const char* key) {
    const bool is_shared = std::ranges::count(kSharedKeys, std::string_view(key)) > 0;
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
  WarnOfUnreadLayerKeys(node, kind);
  return kind != nullptr ? std::optional(std::move(layer)) : std::nullopt;
}

EffectLight ReadLight(const JsonNode& node, const PaletteReader& read_palette) {
  EffectLight light;
  ReadCue([&](const char* key) { return node[key]; }, read_palette, light.cue);
  ReadInto(node["tone"], light.tone, 0, 3);
  light.range = ReadFloat(node["range"], light.range, 0.01, 100);
  light.intensity = ReadEnvelope(node["intensity"], 0, 1e9);
  light.flicker = ReadFloat(node["flicker"], 0, 0, 1);
  node.WarnOfUnreadKeys();
  return light;
}

}  // namespace kiln
