#include "formats/fbx/clips.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "formats/fbx/materials.h"
#include "formats/fbx/take.h"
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

// Reports what a take does that curves of nodes and morph weights cannot hold: motion, colour and opacity as
// errors, and finer shading as warnings.
class TakeChecker {
 public:
  TakeChecker(const Object& stack, const Take& take, std::span<const ImportedNode> nodes,
              const Document& document)
      : stack_(stack), take_(take), nodes_(nodes), document_(document) {}

  void Check() const {
    for (const ImportedNode& node : nodes_) {
      if (!node.drawn) continue;
      for (const Object* material : node.model->SourcesOf("Material")) CheckMaterial(*material);
      for (const Object* cache : node.geometry->SourcesOf("Deformer", "VertexCacheDeformer")) {
        Refuse(*cache, fmt::format("moves \"{}\" by a geometry cache", node.model->name),
               "use bones or blend shapes");
      }
    }
    const std::vector<const Object*> constraints = document_.ObjectsOf("Constraint");
    const std::set<const Object*> moving = constraints.empty() ? std::set<const Object*>() : FindMoving();
    for (const Object* constraint : constraints) CheckConstraint(*constraint, moving);
  }

 private:
  void Refuse(const Object& cause, const std::string& deed, const char* advice) const {
    document_.problems().Error(
        "unsupported-feature", document_.PlaceOf(*cause.record),
        fmt::format("the clip \"{}\" {}, which Kiln does not read; {}", stack_.name, deed, advice));
  }

  void CheckMaterial(const Object& material) const {
    std::vector<std::string_view> changing = take_.VaryingProperties(material);
    for (const auto& [source, property] : material.sources) {
      if (source->kind() == "Texture" && !take_.VaryingProperties(*source).empty())
        changing.push_back(property);
    }
    for (const std::string_view property : changing) {
      const std::string deed =
          fmt::format("animates {} of the material \"{}\"", Printable(property, 100), material.name);
      if (GivesColorOrOpacity(property)) {
        Refuse(material, deed, "remove those keys");
      } else {
        document_.problems().Warning(
            "unsupported-feature", document_.PlaceOf(*material.record),
            fmt::format("the clip \"{}\" {}, which was left out", stack_.name, deed));
      }
    }
  }

  // Returns the nodes that the take moves, and all below them.
  std::set<const Object*> FindMoving() const {
    const auto moves = [](std::string_view property) {
      return std::ranges::count(Transform::kProperties, property) > 0;
    };
    std::set<const Object*> moving;
    for (const ImportedNode& node : nodes_) {
      const bool carried = node.parent >= 0 && moving.contains(nodes_[node.parent].model);
      if (carried || std::ranges::any_of(take_.VaryingProperties(*node.model), moves))
        moving.insert(node.model);
    }
    return moving;
  }

  // An export that bakes its constraints has curves on what they drive.
  void CheckConstraint(const Object& constraint, const std::set<const Object*>& moving) const {
    if (constraint.subclass() == "Character" || constraint.Integer("Active", 1) == 0) return;
    const Object* driven = nullptr;
    bool driver_moves = false;
    for (const auto& [source, role] : constraint.sources) {
      if (AsciiLower(role).starts_with("constrained object") || role == "First Joint") {
        driven = source;
      } else if (role != "End Joint") {
        driver_moves = driver_moves || moving.contains(source);
      }
    }
    const auto is_keyed = [&](std::string_view property) {
      return !take_.TrackOf(*driven, property).empty();
    };
    if (driven == nullptr || !driver_moves || std::ranges::any_of(Transform::kProperties, is_keyed)) return;
    Refuse(constraint, fmt::format(R"(moves "{}" by the constraint "{}")", driven->name, constraint.name),
           "export it with Bake Animation");
  }

  const Object& stack_;
  const Take& take_;
  std::span<const ImportedNode> nodes_;
  const Document& document_;
};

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
  TakeChecker(stack, take, nodes, arrays.document()).Check();
  Sampler sampler(take, arrays.budget());
  for (const ImportedNode& node : nodes) {
    sampler.AddTransform(node);
    sampler.AddVisibility(node);
    sampler.AddMorphWeights(node);
  }
  return std::move(sampler).Finish();
}

}  // namespace kiln::fbx
