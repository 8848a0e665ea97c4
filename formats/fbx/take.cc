#include "formats/fbx/take.h"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

#include "formats/limits.h"
#include "formats/model/factors.h"

namespace kiln::fbx {
namespace {

using Mode = Take::Layer::Mode;

// Keys this close together are a bake of every frame. Turning straight from one to the next is what engines
// do, and is safer than following Euler angles that may have flipped.
constexpr double kFrameSeconds = 1.0 / 20 + 1e-6;
// Wider gaps are sampled at a multiple of the usual frame rates.
constexpr double kSamplesPerSecond = 120;
// A step becomes a ramp this short.
constexpr double kStepSeconds = 1.0 / 2000;

// A curve node holds a vector's three numbers under these names, and a single number under the property's.
constexpr std::array<std::string_view, 3> kAxisNames = {"d|X", "d|Y", "d|Z"};

// A property's flags, such as "A+M5", have a bit after the M for each number whose curve is muted.
bool IsMuted(const Record& property, int axis) {
  const std::string_view flags = property.Text(kPropertyFlags);
  const size_t mark = flags.find('M');
  return mark != std::string_view::npos && mark + 1 < flags.size() && (flags[mark + 1] >> axis & 1) != 0;
}

glm::dvec3 ChannelAt(const Take::Channel& channel, double time) {
  glm::dvec3 value = channel.constants;
  for (int axis = 0; axis < 3; ++axis) {
    if (channel.curves[axis] != nullptr) value[axis] = channel.curves[axis]->At(time);
  }
  return value;
}

// Works up through the layers. `compose(below, value, weight, layer)` gives a layer's result, or nothing if
// its numbers are simply added or mixed.
template <typename Compose>
glm::dvec3 BlendLayers(const Take::Track& track, glm::dvec3 result, double time, const Compose& compose) {
  for (const Take::Channel& channel : track) {
    const Take::Layer& layer = *channel.layer;
    const glm::dvec3 value = ChannelAt(channel, time);
    if (layer.mode == Mode::kOverride) {
      result = value;
      continue;
    }
    const double weight = ClampToUnit(ChannelAt(layer.weight, time).x / 100);
    const glm::dvec3 plain =
        layer.mode == Mode::kAdditive ? result + value * weight : glm::mix(result, value, weight);
    result = compose(result, value, weight, layer).value_or(plain);
  }
  return result;
}

glm::dvec3 SignedPower(const glm::dvec3& base, double exponent) {
  if (exponent == 0) return glm::dvec3(1);
  return glm::sign(base) * glm::pow(glm::abs(base), glm::dvec3(exponent));
}

// Returns the curves of a track that vary, with those that weigh its layers.
std::vector<const KeyCurve*> VaryingCurves(const Take::Track& track) {
  std::vector<const KeyCurve*> curves;
  for (const Take::Channel& channel : track) {
    curves.insert(curves.end(), channel.curves.begin(), channel.curves.end());
    if (channel.layer->mode != Mode::kOverride) curves.push_back(channel.layer->weight.curves[0]);
  }
  std::erase_if(curves, [](const KeyCurve* curve) { return curve == nullptr || !curve->Varies(); });
  return curves;
}

// Adds the time of each key, and of the far side of each step.
void AddKeyTimes(const KeyCurve& curve, std::vector<double>& times) {
  const std::vector<KeyCurve::Key>& keys = curve.keys();
  for (size_t i = 0; i < keys.size(); ++i) {
    times.push_back(keys[i].time);
    if (i + 1 == keys.size() || keys[i].value == keys[i + 1].value) continue;
    if (keys[i].blend == KeyCurve::Blend::kHold) times.push_back(keys[i + 1].time - kStepSeconds);
    if (keys[i].blend == KeyCurve::Blend::kJump) times.push_back(keys[i].time + kStepSeconds);
  }
}

}  // namespace

Take::Take(const Object& stack, Arrays& arrays) {
  const std::vector<const Object*> layers = stack.SourcesOf("AnimationLayer");
  const auto is_solo = [](const Object* layer) { return layer->Integer("Solo", 0) != 0; };
  const bool has_solo = std::ranges::any_of(layers, is_solo);
  for (const Object* layer : layers) {
    const bool plays = layer == layers.front() || !has_solo || is_solo(layer);
    if (plays && layer->Integer("Mute", 0) == 0) ReadLayer(*layer, arrays);
  }
  FindRange(stack, TicksPerSecond(arrays.document()));
}

void Take::ReadLayer(const Object& object, Arrays& arrays) {
  const int64_t mode = object.Integer("BlendMode", 0);
  // The lowest layer replaces the rest pose, whatever its mode.
  const Mode blend = layers_.empty() ? Mode::kOverride
                     : mode == 0     ? Mode::kAdditive
                     : mode == 2     ? Mode::kPassThrough
                                     : Mode::kOverride;
  Layer& layer =
      layers_.emplace_back(Layer{.mode = blend,
                                 .composes_rotation = object.Integer("RotationAccumulationMode", 0) == 0,
                                 .composes_scale = object.Integer("ScaleAccumulationMode", 0) == 0,
                                 .weight = {.constants = glm::dvec3(object.Number("Weight", 100))}});
  for (const auto& [source, property] : object.sources) {
    if (source->kind() != "AnimationCurveNode") continue;
    if (property == "Weight") layer.weight = ReadChannel(*source, object.Property(property), arrays);
    const size_t links = source->targets.size() * (1 + source->sources.size());
    if (!property.empty() || !arrays.budget().AddBytes(static_cast<int64_t>(links * sizeof(Channel))))
      continue;
    for (const auto& [target, driven] : source->targets) {
      if (driven.empty() || target == &object) continue;
      Channel& channel =
          tracks_[target][driven].emplace_back(ReadChannel(*source, target->Property(driven), arrays));
      channel.layer = &layer;
    }
  }
}

Take::Channel Take::ReadChannel(const Object& curve_node, const Record& property, Arrays& arrays) {
  const glm::dvec3 rest = VectorOf(property, glm::dvec3(0));
  Channel channel{.constants = rest};
  const auto axis_of = [](std::string_view name) {
    const auto* found = std::ranges::find(kAxisNames, name);
    return found == kAxisNames.end() ? 0 : static_cast<int>(found - kAxisNames.begin());
  };
  for (const Record& constant : curve_node.OwnProperties()) {
    if (constant.Text().starts_with("d|"))
      channel.constants[axis_of(constant.Text())] = constant.Number(kPropertyValue);
  }
  for (const auto& [source, name] : curve_node.sources) {
    if (source->kind() != "AnimationCurve") continue;
    const KeyCurve& curve = curves_.try_emplace(source, *source, arrays).first->second;
    const int axis = axis_of(name);
    if (IsMuted(property, axis)) {
      channel.constants[axis] = rest[axis];
    } else if (!curve.keys().empty()) {
      channel.curves[axis] = &curve;
    }
  }
  return channel;
}

void Take::FindRange(const Object& stack, double ticks_per_second) {
  double first = INFINITY;
  double last = -first;
  bool endless = false;
  for (const auto& [object, curve] : curves_) {
    if (curve.keys().empty()) continue;
    first = std::min(first, curve.keys().front().time);
    last = std::max(last, curve.keys().back().time);
    endless = endless || (curve.Extrapolates() && curve.Varies());
  }
  if (first > last) return;
  // Takes that were cut from one timeline may each have all of its keys.
  const double from = static_cast<double>(stack.Integer("LocalStart", 0)) / ticks_per_second;
  const double to = static_cast<double>(stack.Integer("LocalStop", 0)) / ticks_per_second;
  start_ = endless ? from : std::max(first, from);
  end_ = endless ? to : std::min(last, to);
  if (start_ >= end_) std::tie(start_, end_) = std::pair(first, last);
}

const Take::Track& Take::TrackOf(const Object& object, std::string_view property) const {
  static const Track kNoTrack;
  const auto tracks = tracks_.find(&object);
  if (tracks == tracks_.end()) return kNoTrack;
  const auto track = tracks->second.find(property);
  return track == tracks->second.end() ? kNoTrack : track->second;
}

std::vector<std::string_view> Take::VaryingProperties(const Object& object) const {
  std::vector<std::string_view> properties;
  const auto tracks = tracks_.find(&object);
  if (tracks == tracks_.end()) return properties;
  for (const auto& [property, track] : tracks->second) {
    if (!VaryingCurves(track).empty()) properties.push_back(property);
  }
  return properties;
}

std::vector<double> Take::SampleTimes(std::span<const Track* const> tracks, ModelBudget& budget) const {
  std::vector<double> keys;
  double channels = 0;
  for (const Track* track : tracks) {
    channels += static_cast<double>(track->size());
    for (const KeyCurve* curve : VaryingCurves(*track)) {
      if (!budget.AddBytes(std::ssize(curve->keys()) * int64_t{sizeof(double)})) return {};
      AddKeyTimes(*curve, keys);
    }
  }
  if (keys.empty()) return {start_, end_};
  std::erase_if(keys, [&](double time) { return time <= start_ || time >= end_; });
  keys.push_back(end_);
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  // A sample is a transform. Counting a value for each channel too bounds the time.
  const double sample_bytes = sizeof(Trs) + channels * sizeof(double);
  const double samples = static_cast<double>(keys.size()) + (end_ - start_) * kSamplesPerSecond;
  if (!budget.AddBytes(
          static_cast<int64_t>(std::min(samples * sample_bytes, 2.0 * limits::kModelDecodedBytes))))
    return {};
  std::vector<double> times = {start_};
  for (const double key : keys) {
    const double from = times.back();
    const int64_t parts = key - from > kFrameSeconds ? std::llround((key - from) * kSamplesPerSecond) : 1;
    for (int64_t i = 1; i < parts; ++i)
      times.push_back(from + (key - from) * static_cast<double>(i) / static_cast<double>(parts));
    times.push_back(key);
  }
  return times;
}

glm::dvec3 ValueAt(const Take::Track& track, const glm::dvec3& rest, double time) {
  return BlendLayers(track, rest, time, [](auto&&...) { return std::optional<glm::dvec3>(); });
}

glm::dvec3 ScaleAt(const Take::Track& track, const glm::dvec3& rest, double time) {
  const auto multiply = [](const glm::dvec3& below, const glm::dvec3& value, double weight,
                           const Take::Layer& layer) -> std::optional<glm::dvec3> {
    if (!layer.composes_scale) return std::nullopt;
    return (layer.mode == Mode::kAdditive ? below : SignedPower(below, 1 - weight)) *
           SignedPower(value, weight);
  };
  return BlendLayers(track, rest, time, multiply);
}

glm::dvec3 AnglesAt(const Take::Track& track, const glm::dvec3& rest, const RotationOrder& order,
                    double time) {
  const auto turn = [&](const glm::dvec3& below, const glm::dvec3& value, double weight,
                        const Take::Layer& layer) -> std::optional<glm::dvec3> {
    if (!layer.composes_rotation) return std::nullopt;
    const glm::dquat from = RotationOfAngles(below, order);
    const glm::dquat own = RotationOfAngles(value, order);
    return AnglesOfRotation(glm::slerp(from, layer.mode == Mode::kAdditive ? from * own : own, weight),
                            order);
  };
  return BlendLayers(track, rest, time, turn);
}

}  // namespace kiln::fbx
