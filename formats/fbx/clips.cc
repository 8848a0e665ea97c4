#include "formats/fbx/clips.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/fbx/take_check.h"
#include "formats/limits.h"

namespace kiln::fbx {
namespace {

using Tracks = std::vector<const Take::Track*>;

bool AreAllEmpty(const Tracks& tracks) {
  return std::ranges::all_of(tracks, [](const Take::Track* track) { return track->empty(); });
}

Tracks TransformTracks(const Take& take, const Object& model) {
  Tracks tracks;
  for (const std::string_view property : Transform::kProperties)
    tracks.push_back(&take.TrackOf(model, property));
  return tracks;
}

Trs TransformAt(Transform transform, const Tracks& tracks, double time) {
  for (int part = 0; part < Transform::kPartCount; ++part) {
    const Take::Track& track = *tracks[part];
    glm::dvec3& value = transform.parts[part];
    if (track.empty()) continue;
    value = part == Transform::kRotation  ? AnglesAt(track, value, transform.order, time)
            : part == Transform::kScaling ? ScaleAt(track, value, time)
                                          : ValueAt(track, value, time);
  }
  return transform.Combined();
}

class Sampler {
 public:
  Sampler(const Take& take, ModelBudget& budget) : take_(take), budget_(budget) {}

  void AddTransform(const ImportedNode& node) {
    const Tracks tracks = TransformTracks(take_, *node.model);
    if (AreAllEmpty(tracks)) return;
    const Transform rest(*node.model);
    const std::vector<double> times = take_.SampleTimes(tracks, budget_);
    std::vector<Trs> samples;
    samples.reserve(times.size());
    for (const double time : times) samples.push_back(TransformAt(rest, tracks, time));
    // What the take leaves alone gets no curve, so that a borrowed clip keeps the borrower's proportions.
    const auto add = [&](Curve::Property property, Transform::Part part, auto member) {
      const auto at_rest = rest.Combined().*member;
      if (tracks[part]->empty() &&
          std::ranges::all_of(samples, [&](const Trs& trs) { return trs.*member == at_rest; }))
        return;
      std::vector<float> values;
      for (const Trs& trs : samples)
        values.insert(values.end(), &(trs.*member).x, &(trs.*member).x + at_rest.length());
      Add(node, property, times, std::move(values));
    };
    add(Curve::Property::kTranslation, Transform::kTranslation, &Trs::translation);
    add(Curve::Property::kRotation, Transform::kRotation, &Trs::rotation);
    add(Curve::Property::kScale, Transform::kScaling, &Trs::scale);
  }

  void AddVisibility(const ImportedNode& node) {
    const Tracks tracks = {&take_.TrackOf(*node.model, "Visibility")};
    if (AreAllEmpty(tracks)) return;
    const std::vector<double> times = take_.SampleTimes(tracks, budget_);
    std::vector<float> values;
    values.reserve(times.size());
    for (const double time : times)
      values.push_back(ValueAt(*tracks[0], glm::dvec3(node.visible), time).x != 0 ? 1 : 0);
    // Exporters key the visibility of every node, which would only clutter the clip.
    if (std::ranges::count(values, node.visible ? 1 : 0) < std::ssize(values)) {
      Add(node, Curve::Property::kVisibility, times, std::move(values));
    }
  }

  void AddMorphWeights(const ImportedNode& node) {
    Tracks tracks;
    for (const ShapeChannel& channel : node.channels)
      tracks.push_back(&take_.TrackOf(channel.owner(), channel.property()));
    if (AreAllEmpty(tracks)) return;
    const std::vector<double> times = take_.SampleTimes(tracks, budget_);
    std::vector<float> values;
    for (const double time : times) {
      const auto earlier = std::ssize(values);
      for (size_t i = 0; i < tracks.size(); ++i) {
        const ShapeChannel& channel = node.channels[i];
        channel.AppendWeights(ValueAt(*tracks[i], glm::dvec3(channel.rest_percent()), time).x, values);
      }
      if (!budget_.AddBytes((std::ssize(values) - earlier) * int64_t{sizeof(float)})) return;
    }
    Add(node, Curve::Property::kMorphWeights, times, std::move(values));
  }

  std::vector<Curve> Finish() && { return std::move(curves_); }

 private:
  void Add(const ImportedNode& node, Curve::Property property, const std::vector<double>& times,
           std::vector<float> values) {
    if (values.empty()) return;
    Curve& curve =
        curves_.emplace_back(Curve{.node = node.index, .property = property, .values = std::move(values)});
    curve.times.reserve(times.size());
    for (const double time : times) curve.times.push_back(static_cast<float>(time - take_.start()));
  }

  const Take& take_;
  ModelBudget& budget_;
  std::vector<Curve> curves_;
};

}  // namespace

std::vector<Curve> ReadCurves(const Object& stack, std::span<const ImportedNode> nodes, Arrays& arrays) {
  const Take take(stack, arrays);
  if (take.end() - take.start() > limits::kFbxClipSeconds) {
    arrays.document().problems().Error(
        "too-large", arrays.document().PlaceOf(*stack.record),
        fmt::format(
            "the clip \"{}\" lasts {:.0f} seconds, and the limit is {}; delete any stray key, or cut it up",
            stack.name, take.end() - take.start(), limits::kFbxClipSeconds));
    return {};
  }
  CheckTake(stack, take, std::vector<SceneNode>(nodes.begin(), nodes.end()), arrays.document());
  Sampler sampler(take, arrays.budget());
  for (const ImportedNode& node : nodes) {
    sampler.AddTransform(node);
    sampler.AddVisibility(node);
    sampler.AddMorphWeights(node);
  }
  return std::move(sampler).Finish();
}

}  // namespace kiln::fbx
