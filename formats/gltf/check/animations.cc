// Animations: their curves, and the channels that apply them to nodes.
#include <fmt/core.h>

#include <algorithm>

#include "formats/gltf/check/model_check.h"

namespace kiln::check {
namespace {

struct Curve {
  const AccessorFacts* times;
  const AccessorFacts* values;
  // Each key then has three values: a slope, the value itself, and a slope.
  bool is_cubic;
};

Curve CheckCurve(const JsonNode& sampler, ModelCheck& check) {
  const JsonNode input = sampler["input"];
  const Curve curve{check.UseAccessor(input, Role::kTimes),
                    check.UseAccessor(sampler["output"], Role::kValues),
                    sampler["interpolation"].Text() == "CUBICSPLINE"};
  if (curve.times == nullptr) return curve;
  if (!curve.times->node["min"] || !curve.times->node["max"]) {
    input.Error("bad-accessor",
                "the accessor of key times needs \"min\" and \"max\"; export the model again");
  }
  if (curve.is_cubic && curve.times->count < 2)
    input.Error("bad-accessor", "a spline needs two keys; make it STEP");
  const std::vector<double>& times = curve.times->numbers;
  if (ExpectFormat(*curve.times, input, {"SCALAR float"}) && !times.empty() &&
      (times[0] < 0 || std::ranges::adjacent_find(times, std::greater_equal()) != times.end())) {
    input.Error("bad-data", "key times must start at 0 or later, and rise; export the model again");
  }
  return curve;
}

// `width` is how many values the channel sets at once.
void CheckValues(const JsonNode& channel, const Curve& curve, std::string_view path, int64_t width) {
  if (curve.values == nullptr) return;
  const JsonNode reference = channel["sampler"];
  const AccessorFacts& values = *curve.values;
  if (path == "weights") {
    ExpectFormat(values, reference, {"SCALAR float", "SCALAR byte|ubyte|short|ushort normalized"});
  } else if (path != "rotation") {
    ExpectFormat(values, reference, {"VEC3 float"});
  } else if (ExpectFormat(values, reference, {"VEC4 float", "VEC4 byte|ubyte|short|ushort normalized"})) {
    ExpectUnitVectors(values, reference, 4, curve.is_cubic ? 1 : 0, curve.is_cubic ? 3 : 1);
  }
  const int64_t for_each_key = width * (curve.is_cubic ? 3 : 1);
  if (curve.times == nullptr || width == 0) return;
  if (values.count % for_each_key != 0 || values.count / for_each_key != curve.times->count) {
    reference.Error("bad-accessor",
                    fmt::format("it has {} values for {} keys that take {} each; export the model again",
                                values.count, curve.times->count, for_each_key));
  }
}

void CheckChannel(const JsonNode& channel, const std::vector<Curve>& curves, const ModelCheck& check) {
  const JsonNode target = channel["target"];
  const JsonNode node = check.Follow(target["node"], "nodes");
  const std::string_view path = target["path"].Text();
  const int64_t sampler = WholeOr(channel["sampler"], -1);
  if (sampler >= std::ssize(curves)) {
    channel["sampler"].Error(
        "bad-index", fmt::format("there is no sampler {}: the animation has {}", sampler, curves.size()));
  }
  if (target["extensions"]["KHR_animation_pointer"] && (target["node"] || path != "pointer")) {
    target.Error("bad-extension",
                 "KHR_animation_pointer takes the path \"pointer\" and no node; export the model again");
  }
  int64_t width = 1;
  if (path == "weights") {
    width = static_cast<int64_t>(check.Follow(node["mesh"], "meshes")["primitives"].At(0)["targets"].Count());
    if (node && width == 0) target.Error("bad-value", "its node has no morph targets; remove the channel");
  } else if (path != "translation" && path != "rotation" && path != "scale") {
    return;
  } else if (node["matrix"]) {
    target.Error("bad-value", "its node has a matrix; give that a translation, rotation and scale instead");
  }
  if (sampler >= 0 && sampler < std::ssize(curves)) CheckValues(channel, curves[sampler], path, width);
}

}  // namespace

void CheckAnimations(ModelCheck& check) {
  for (const JsonNode& animation : check.root["animations"].Elements()) {
    std::vector<Curve> curves;
    for (const JsonNode& sampler : animation["samplers"].Elements())
      curves.push_back(CheckCurve(sampler, check));
    std::map<std::pair<int64_t, std::string_view>, JsonNode> targets;
    for (const JsonNode& channel : animation["channels"].Elements()) {
      CheckChannel(channel, curves, check);
      const JsonNode target = channel["target"];
      const int64_t node = WholeOr(target["node"], -1);
      const auto [first, is_new] = targets.try_emplace({node, target["path"].Text()}, target);
      if (is_new || node < 0) continue;
      first->second.Error("bad-value",
                          fmt::format("{} has the same target; remove one", channel.place().where));
    }
  }
}

}  // namespace kiln::check
