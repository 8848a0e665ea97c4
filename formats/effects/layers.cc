#include "formats/effects/layers.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "effect_model_names.h"
#include "formats/document/json_values.h"
#include "formats/effects/art_files.h"
#include "formats/effects/curves.h"
#include "formats/limits.h"
#include "render/effects/shape.h"

namespace kiln {
namespace {

// Returns the value of one of a layer's or a light's keys.
using Field = std::function<JsonNode(const char*)>;

constexpr double kFarthest = limits::kEffectReach;
constexpr double kMostDegrees = 36'000;
constexpr int kMostGenerations = 3;
// A layer's shape may hold these keys in the layer's place.
constexpr std::array kSharedKeys = {"travel", "arc",    "lift", "repeat",   "alpha", "emission", "bone",
                                    "offset", "rotate", "part", "dissolve", "mask",  "children"};

bool Lists(std::span<const char* const> keys, std::string_view key) {
  return std::ranges::count(keys, key) > 0;
}

Mention MentionOf(std::string_view text, const JsonNode& node, const LayerSource& source) {
  if (node.IsText() && text.empty())
    node.Error("bad-value", "it is empty; give a name, or leave the key out");
  return {std::string(text), node.place().file, node.pointer(), source.is_built_in};
}

Mention ReadFileName(const JsonNode& node, const LayerSource& source) {
  Mention file = MentionOf(ReadPath(node), node, source);
  WarnIfAbsolute(file.text, node);
  return file;
}

Mention ReadModelName(const JsonNode& node, const LayerSource& source) {
  Mention model = ReadFileName(node, source);
  const std::vector<std::string> names(kEffectModelNames.begin(), kEffectModelNames.end());
  if (!model || !NamesBuiltInModel(model.text) || std::ranges::count(names, AsciiLower(model.text)) > 0)
    return model;
  node.Error(
      "missing-file",
      fmt::format(R"(Kiln has no model "{}"; the nearest are {}. For a file of your own, give its extension)",
                  Printable(model.text, 100), JoinNames(NearestNames(model.text, names))));
  return {};
}

std::string ReadPart(const JsonNode& node) {
  std::string part(node.Text());
  if (node.IsText() && (!IsPortableFileName(part) || part == "all" || part.find(',') != std::string::npos))
    node.Error(
        "bad-value",
        R"(a part's name goes into a sheet's, so it must suit a file, and may not be "all" or hold a comma)");
  return part;
}

// Reads the keys that say where a copy stands from its base, and when.
void ReadMotion(const Field& field, const LayerSource& source, Cue& cue) {
  cue.height = ReadFloat(field("height"), cue.height, -kFarthest, kFarthest);
  cue.forward = ReadFloat(field("forward"), 0, -kFarthest, kFarthest);
  cue.start = field("start").Number(0, 0, limits::kEffectSeconds);
  ReadInto(field("life"), cue.life, 0.001, limits::kEffectSeconds);
  cue.travel = ReadEnvelope(field("travel"), -10, 10);
  cue.arc = ReadFloat(field("arc"), 0, -kFarthest, kFarthest);
  cue.lift = ReadEnvelope(field("lift"), -20, 20).value_or(Envelope());
  cue.offset = ReadVectorEnvelope(field("offset"), kFarthest, "[forward, right, up]");
  cue.palette = source.read_palette(field("palette"));
}

void ReadCue(const Field& field, const LayerSource& source, Cue& cue) {
  ReadInto(field("at"), cue.at, kAnchorNames);
  cue.bone = MentionOf(field("bone").Text(), field("bone"), source);
  cue.to_bone = MentionOf(field("to_bone").Text(), field("to_bone"), source);
  // A shape's own height is meant from the feet.
  if (cue.bone) cue.height = 0;
  ReadMotion(field, source, cue);
  cue.stagger = field("stagger").Number(0, 0, limits::kEffectSeconds);
  cue.stay = field("stay").Bool(false);
  cue.part = ReadPart(field("part"));
}

// A single number, or a single curve, is a yaw.
std::optional<VectorEnvelope> ReadRotation(const JsonNode& node) {
  node.Trace({"curve", -kMostDegrees, kMostDegrees});
  node.Trace({"three-curves", -kMostDegrees, kMostDegrees});
  const bool is_one_curve =
      node.IsNumber() || (node.IsArray() && node.At(0).IsArray() && node.At(0).At(0).IsNumber());
  if (!is_one_curve) return ReadVectorEnvelope(node, kMostDegrees, "a yaw, or [roll, pitch, yaw]");
  const Envelope none = Envelope::Constant(0);
  return VectorEnvelope{{none, none, ReadEnvelope(node, -kMostDegrees, kMostDegrees).value_or(none)}};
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

std::optional<Layer> ReadLayerOf(const JsonNode& node, const LayerSource& source, int generation,
                                 double& repeat);

class LayerReader {
 public:
  // `generation` is 0 for an effect's own layer, and 1 more than its parent's for a particle's child.
  LayerReader(const JsonNode& node, const LayerSource& source, int generation)
      : node_(node),
        is_flat_(node.Has("kind") && !node.Has("shape")),
        shape_(is_flat_ ? node : node["shape"]),
        source_(source),
        generation_(generation) {}

  std::optional<Layer> Read(double& repeat) && {
    kind_ = ReadKind(shape_.IsObject() ? shape_["kind"] : shape_);
    // With an unknown kind, the other keys are still read, to report their errors.
    if (kind_ != nullptr) ReadShape();
    const Field field = [this](const char* key) { return FieldOf(key); };
    if (generation_ == 0) {
      ReadCue(field, source_, layer_.cue);
      const bool is_marker = kind_ != nullptr && kind_->name == "loop";
      repeat = ReadRepeat(field("repeat"), is_marker ? layer_.cue.life.value_or(1) : 0);
    } else {
      layer_.cue = {};
      ReadMotion(field, source_, layer_.cue);
    }
    ReadLook(field);
    ReadChildren(field("children"));
    WarnOfUnreadKeys();
    if (kind_ != nullptr) WarnOfIdleKeys();
    return kind_ != nullptr ? std::optional(std::move(layer_)) : std::nullopt;
  }

 private:
  JsonNode FieldOf(const char* key) const {
    // A flat layer's `height` or `tone` is its shape's, if that has one. The layer gets a key that is absent.
    if (is_flat_ && kind_ != nullptr && std::ranges::count(kind_->parameters, key, &Parameter::name) > 0)
      return node_["shape"];
    if (is_flat_ || !Lists(kSharedKeys, key) || !shape_.IsObject() || !shape_[key]) return node_[key];
    if (node_[key]) node_[key].Warning("duplicate-key", "the shape has this key too, and its value was used");
    return shape_[key];
  }

  void ReadShape() {
    layer_ = kind_->NewLayer();
    for (size_t i = 0; shape_.IsObject() && i < layer_.parameters.size(); ++i) {
      const Parameter& parameter = kind_->parameters[i];
      ReadParameter(shape_[parameter.name], parameter, layer_.parameters[i]);
    }
    if (kind_->needs != nullptr && !shape_.Has(kind_->needs))
      shape_.Error("missing-value",
                   fmt::format(R"(a {0} needs a file; write {{"kind": "{0}", "{1}": "..."}})", kind_->name,
                               kind_->needs));
    if (kind_->name == "sprite" && RangeOf(layer_, "ground").x != 0) layer_.cue.height = 0;
  }

  void ReadParameter(const JsonNode& node, const Parameter& parameter, float& value) {
    const auto read_number = [&](const JsonNode& number) {
      return ReadFloat(number, parameter.default_value, Rounded(parameter.min, 4), Rounded(parameter.max, 4));
    };
    if (parameter.type == Parameter::kCount) {
      value =
          static_cast<float>(node.Integer(static_cast<int>(parameter.default_value),
                                          static_cast<int>(parameter.min), static_cast<int>(parameter.max)));
    } else if (parameter.type == Parameter::kSwitch) {
      value = node.Bool(false) ? 1 : 0;
    } else if (parameter.type == Parameter::kFile && parameter.name == "model") {
      layer_.model = ReadModelName(node, source_);
    } else if (parameter.type == Parameter::kFile) {
      layer_.picture = ReadFileName(node, source_);
    } else if (parameter.type == Parameter::kNumber || !node.IsArray()) {
      value = read_number(node);
    } else if (ExpectLength(node, 2, 2, "a range is [least, greatest]")) {
      const float first = read_number(node.At(0).Required());
      const float second = read_number(node.At(1).Required());
      layer_.ranges[parameter.name] = {std::min(first, second), std::max(first, second)};
    }
  }

  void ReadLook(const Field& field) {
    layer_.scale = ReadEnvelope(field("scale"), 0, 50);
    layer_.flat_scale = ReadEnvelope(field("flat_scale"), 0, 50);
    layer_.alpha = ReadEnvelope(field("alpha"), 0, 1);
    layer_.progress = ReadEnvelope(field("progress"), 0, 1);
    layer_.tone = ReadEnvelope(field("tone"), -4, 4);
    layer_.dissolve = ReadEnvelope(field("dissolve"), 0, 1);
    layer_.mask = ReadFileName(field("mask"), source_);
    layer_.rotate = ReadRotation(field("rotate"));
    layer_.spin_degrees = ReadFloat(field("spin"), 0, -kMostDegrees, kMostDegrees);
    layer_.reshape = ReadRepeat(field("reshape"), layer_.reshape);
    // Particles that are models are solid, as a mesh is.
    layer_.solid = field("solid").Bool(layer_.solid || layer_.model);
    if (kind_ != nullptr && layer_.solid != kind_->solid) layer_.emission = layer_.solid ? 0 : 1;
    if (layer_.picture && !layer_.solid) layer_.emission = 1;
    layer_.emission = ReadFloat(field("emission"), layer_.emission, 0, 100);
  }

  void ReadChildren(const JsonNode& node) {
    node.Trace({"layers"});
    if (!node || kind_ == nullptr) return;
    if (!kind_->has_children) return node.Error("bad-value", "only particles can have children");
    if (generation_ == kMostGenerations)
      return node.Error("too-large", fmt::format("children may be nested {} deep", kMostGenerations));
    for (const JsonNode& each : OneOrMany(node)) {
      double no_repeat = 0;
      if (std::optional<Layer> child = ReadLayerOf(each, source_, generation_ + 1, no_repeat))
        layer_.children.push_back(*std::move(child));
    }
  }

  void WarnOfIdleKeys() const {
    const auto is_on = [&](const char* name) { return RangeOf(layer_, name).y != 0; };
    if (kind_->name == "ribbon" && is_on("blade") && !layer_.cue.bone)
      shape_["blade"].Warning("no-effect", R"(it needs a "bone", such as "weapon_tip")");
    if (kind_->name != "particles") return;
    if (is_on("homing") && !is_on("attraction"))
      shape_["homing"].Warning("no-effect", R"(it needs an "attraction")");
    if (layer_.model && layer_.picture && !is_on("ribbon"))
      shape_["picture"].Warning("no-effect", R"(particles that have a "model" show it only as a "ribbon")");
  }

  // A key of the layer that is found in its shape, or the other way round, is probably just misplaced.
  void WarnOfUnreadKeys() const {
    const auto warn_if_misplaced = [](const JsonNode& object, std::string_view key, const char* home) {
      if (object.Has(key) && !object.WasAskedFor(key))
        object[key].Warning("unknown-key", fmt::format("\"{}\" was ignored, as it belongs {}", key, home));
    };
    if (kind_ != nullptr && shape_.IsObject() && !is_flat_) {
      for (const std::string_view key : shape_.Keys()) {
        if (node_.WasAskedFor(key)) warn_if_misplaced(shape_, key, R"(on the layer, beside "shape")");
      }
      shape_.WarnOfUnreadKeys();
    }
    constexpr const char* kInShape = R"(within "shape": {"kind": ...})";
    warn_if_misplaced(node_, "kind", kInShape);
    for (size_t i = 0; kind_ != nullptr && i < kind_->parameters.size(); ++i)
      warn_if_misplaced(node_, kind_->parameters[i].name, kInShape);
    if (kind_ != nullptr || !is_flat_) node_.WarnOfUnreadKeys();
  }

  const JsonNode& node_;
  // Whether the layer holds its shape's kind and parameters itself.
  bool is_flat_;
  JsonNode shape_;
  const LayerSource& source_;
  int generation_;
  const ShapeKind* kind_ = nullptr;
  Layer layer_;
};

std::optional<Layer> ReadLayerOf(const JsonNode& node, const LayerSource& source, int generation,
                                 double& repeat) {
  if (node.IsObject()) return LayerReader(node, source, generation).Read(repeat);
  node.Error("wrong-type", R"(a layer is an object, such as {"shape": "bolt"})");
  return std::nullopt;
}

}  // namespace

double ReadRepeat(const JsonNode& node, double fallback) {
  node.Trace({"number", 0, limits::kEffectSeconds});
  return node.IsNumber() && node.Number(0) == 0 ? 0 : node.Number(fallback, 0.01, limits::kEffectSeconds);
}

std::optional<Layer> ReadLayer(const JsonNode& node, const LayerSource& source, double& repeat) {
  return ReadLayerOf(node, source, /*generation=*/0, repeat);
}

EffectLight ReadLight(const JsonNode& node, const LayerSource& source) {
  EffectLight light;
  ReadCue([&](const char* key) { return node[key]; }, source, light.cue);
  ReadInto(node["tone"], light.tone, 0, 3);
  light.range = ReadFloat(node["range"], light.range, 0.01, 100);
  light.intensity = ReadEnvelope(node["intensity"], 0, 1e9);
  light.flicker = ReadFloat(node["flicker"], 0, 0, 1);
  node.WarnOfUnreadKeys();
  return light;
}

}  // namespace kiln
