#include "jobs/media/gltf/clips.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "jobs/media/model_outline.h"

namespace kiln::gltf {
namespace {

// In the orders of Curve's enumerations.
constexpr std::array<std::string_view, 4> kProperties = {"translation", "rotation", "scale", "weights"};
constexpr std::array<std::string_view, 3> kBlends = {"STEP", "LINEAR", "CUBICSPLINE"};

bool AllFinite(const std::vector<float>& numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](float number) { return std::isfinite(number); });
}

bool ReadKeys(const JsonNode& sampler, Accessors& accessors, Buffers& buffers, Curve& curve) {
  const bool weights = curve.property == Curve::Property::kMorphWeights;
  const int components = weights ? 1 : curve.property == Curve::Property::kRotation ? 4 : 3;
  const auto times = accessors.Read(sampler["input"].Required());
  const auto values = accessors.Read(sampler["output"].Required());
  if (!CheckShape(times.get(), sampler["input"], 1, 1) ||
      !CheckShape(values.get(), sampler["output"], components, components)) {
    return false;
  }
  const size_t groups = times->count() * (curve.blend == Curve::Blend::kCubic ? 3 : 1);
  if (groups == 0 || values->count() == 0 ||
      (weights ? values->count() % groups != 0 : values->count() != groups)) {
    sampler["output"].Error("bad-accessor",
                            fmt::format("its {} values do not suit {} keys; export the model again",
                                        values->count(), times->count()));
    return false;
  }
  if (!AllFinite(times->numbers) || !AllFinite(values->numbers) ||
      !std::is_sorted(times->numbers.begin(), times->numbers.end())) {
    sampler.Error("bad-value",
                  "its keys are NaN, infinite or out of order; repair the clip and export it again");
    return false;
  }
  if (!buffers.Reserve((std::ssize(times->numbers) + std::ssize(values->numbers)) * int64_t{sizeof(float)},
                       sampler)) {
    return false;
  }
  curve.times = times->numbers;
  curve.values = values->numbers;
  return true;
}

std::optional<Curve> ReadCurve(const JsonNode& channel, const JsonNode& samplers, const JsonNode& root,
                               Accessors& accessors, Buffers& buffers) {
  const JsonNode target = channel["target"].Required();
  const std::string_view path = target["path"].Text();
  const auto* property = std::find(kProperties.begin(), kProperties.end(), path);
  if (property == kProperties.end() || !target["node"]) {
    target.Warning("unsupported-extension",
                   "this animates something other than a node's place or morphs, and was left out");
    return std::nullopt;
  }
  const std::optional<int> node = target["node"].IndexInto(root["nodes"]);
  const std::optional<int> index = channel["sampler"].Required().IndexInto(samplers);
  if (!node || !index) return std::nullopt;
  const JsonNode sampler = samplers.At(*index);
  const std::string_view blend_name = sampler["interpolation"].Text("LINEAR");
  const auto* blend = std::find(kBlends.begin(), kBlends.end(), blend_name);
  if (blend == kBlends.end()) {
    sampler["interpolation"].Error(
        "bad-value", fmt::format("\"{}\" must be STEP, LINEAR or CUBICSPLINE", Printable(blend_name, 60)));
    return std::nullopt;
  }
  Curve curve{*node, static_cast<Curve::Property>(property - kProperties.begin()),
              static_cast<Curve::Blend>(blend - kBlends.begin())};
  return ReadKeys(sampler, accessors, buffers, curve) ? std::optional(std::move(curve)) : std::nullopt;
}

}  // namespace

std::vector<Clip> ReadClips(const JsonNode& root, const ModelFile& file, Accessors& accessors,
                            Buffers& buffers) {
  std::vector<Clip> clips;
  if (file.parts.clips.empty()) return clips;
  const std::vector<JsonNode> animations = root["animations"].Elements();
  for (const JsonNode& animation : animations) {
    Clip& clip = clips.emplace_back(
        Clip{ClipName(animation["name"].Text(), clips.size(), animations.size(), file.path)});
    if (!file.parts.WantsClip(clip.name)) continue;
    for (const JsonNode& channel : animation["channels"].Required().Elements()) {
      if (auto curve = ReadCurve(channel, animation["samplers"], root, accessors, buffers)) {
        clip.curves.push_back(*std::move(curve));
      }
    }
  }
  return clips;
}

}  // namespace kiln::gltf
