#include "formats/gltf/clips.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "formats/gltf/channel_targets.h"
#include "formats/model/outline.h"

namespace kiln::gltf {
namespace {

// These are in the order of Curve::Blend.
constexpr std::array<std::string_view, 3> kBlends = {"STEP", "LINEAR", "CUBICSPLINE"};

bool AllFinite(const std::vector<float>& numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](float number) { return std::isfinite(number); });
}

int ComponentsOf(Curve::Property property) {
  if (property == Curve::Property::kMorphWeights || property == Curve::Property::kVisibility) return 1;
  return property == Curve::Property::kRotation ? 4 : 3;
}

bool ReadKeys(const JsonNode& sampler, Accessors& accessors, Buffers& buffers, Curve& curve) {
  const bool all_weights = curve.property == Curve::Property::kMorphWeights && !curve.only_weight;
  const int components = ComponentsOf(curve.property);
  const auto times = accessors.Read(sampler["input"].Required());
  const auto values = accessors.Read(sampler["output"].Required());
  if (!CheckShape(times.get(), sampler["input"], 1, 1) ||
      !CheckShape(values.get(), sampler["output"], components, components)) {
    return false;
  }
  const size_t groups = times->count() * (curve.blend == Curve::Blend::kCubic ? 3 : 1);
  if (groups == 0 || values->count() == 0 ||
      (all_weights ? values->count() % groups != 0 : values->count() != groups)) {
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
  const size_t bytes = sizeof(Curve) + (times->numbers.size() + values->numbers.size()) * sizeof(float);
  if (!buffers.Reserve(static_cast<int64_t>(bytes), sampler)) return false;
  curve.times = times->numbers;
  curve.values = values->numbers;
  return true;
}

void ReadChannel(const JsonNode& channel, const JsonNode& samplers, const JsonNode& root,
                 Accessors& accessors, Buffers& buffers, Clip& clip) {
  const std::optional<int> index = channel["sampler"].Required().IndexInto(samplers);
  if (!channel["target"].Required() || !index) return;
  const JsonNode sampler = samplers.At(*index);
  const std::string_view blend_name = sampler["interpolation"].Text("LINEAR");
  const auto* blend = std::find(kBlends.begin(), kBlends.end(), blend_name);
  if (blend == kBlends.end()) {
    return sampler["interpolation"].Error(
        "bad-value", fmt::format("\"{}\" must be STEP, LINEAR or CUBICSPLINE", Printable(blend_name, 60)));
  }
  for (Curve& curve : ReadChannelTarget(channel["target"], sampler, root, accessors)) {
    curve.blend = static_cast<Curve::Blend>(blend - kBlends.begin());
    if (!ReadKeys(sampler, accessors, buffers, curve)) return;
    clip.curves.push_back(std::move(curve));
  }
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
      ReadChannel(channel, animation["samplers"], root, accessors, buffers, clip);
    }
  }
  return clips;
}

}  // namespace kiln::gltf
