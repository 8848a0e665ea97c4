// Tells whether a borrowed clip can be copied as it is.
#include <glm/geometric.hpp>

#include <algorithm>
#include <set>

#include "render/geometry/animation.h"
#include "render/geometry/bone_map.h"

namespace kiln {
namespace {

// Compares two rigs at rest, to within the rounding of their files.
class RigComparison {
 public:
  RigComparison(const Clip& clip, const Model& donor, const Model& model, const std::vector<int>& namesakes)
      : donor_(donor), model_(model), namesakes_(namesakes), matched_(namesakes.begin(), namesakes.end()) {
    for (const Curve& curve : clip.curves) {
      if (!curve.IsTransform()) continue;
      animated_.insert(curve.node);
      if (Varies(curve)) moving_.insert(curve.node);
      if (curve.property == Curve::Property::kRotation) turned_.insert(curve.node);
      if (curve.property == Curve::Property::kTranslation && Varies(curve)) travelling_.insert(curve.node);
    }
    for (int node = 0; node < std::ssize(namesakes); ++node) {
      if (animated_.contains(namesakes[node])) bones_.push_back(node);
    }
  }

  bool IsSame() const {
    return std::ranges::all_of(bones_, [&](int node) { return HangsAlike(node); }) && HasSameOffsets() &&
           !IsRolled();
  }

 private:
  static bool IsNear(const glm::dvec3& a, const glm::dvec3& b) {
    return glm::distance(a, b) <= 1e-3 * std::max(glm::length(a), 0.1);
  }

  static bool HaveSameAxes(const glm::dmat4& a, const glm::dmat4& b) {
    const double scale = glm::length(a[0]);
    return IsNear(a[0] / scale, b[0] / scale) && IsNear(a[1] / scale, b[1] / scale) &&
           IsNear(a[2] / scale, b[2] / scale);
  }

  // Returns the frame of a node's parent, as seen from a node above it.
  static glm::dmat4 FrameOfParent(const Model& model, int node, int above) {
    glm::dmat4 frame(1);
    for (node = model.nodes[node].parent; node != above; node = model.nodes[node].parent)
      frame = model.nodes[node].local * frame;
    return frame;
  }

  // Returns whether a bone hangs from the same animated bone in both rigs, through the same fixed transforms.
  bool HangsAlike(int node) const {
    const int source = namesakes_[node];
    const int above =
        FindAncestor(model_, node, [&](int each) { return turned_.contains(namesakes_[each]); });
    const int donor_above = FindAncestor(donor_, source, [&](int each) {
      return matched_.contains(each) ? turned_.contains(each) : moving_.contains(each);
    });
    if (donor_above != (above == kNone ? kNone : namesakes_[above])) return false;
    const glm::dmat4 frame = FrameOfParent(model_, node, above);
    const glm::dmat4 donor_frame = FrameOfParent(donor_, source, donor_above);
    return HaveSameAxes(frame, donor_frame) && IsNear(frame[3], donor_frame[3]) &&
           IsNear(model_.nodes[node].rest.scale, donor_.nodes[source].rest.scale);
  }

  // A bone that travels may rest anywhere, and so may a node that the clip leaves alone, provided that other
  // bones show the proportions to be the same.
  bool HasSameOffsets() const {
    bool has_proof = false;
    bool needs_proof = false;
    for (const int node : bones_) {
      const glm::dvec3 offset = model_.nodes[node].rest.translation;
      const bool is_same = IsNear(offset, donor_.nodes[namesakes_[node]].rest.translation);
      if (!is_same && !travelling_.contains(namesakes_[node])) return false;
      needs_proof = needs_proof || !is_same;
      has_proof = has_proof || (is_same && !IsNear(offset, {}));
    }
    for (size_t node = 0; node < namesakes_.size() && !needs_proof; ++node) {
      const int parent = model_.nodes[node].parent;
      if (namesakes_[node] != kNone && parent != kNone && animated_.contains(namesakes_[parent]))
        needs_proof =
            !IsNear(model_.nodes[node].rest.translation, donor_.nodes[namesakes_[node]].rest.translation);
    }
    return has_proof || !needs_proof;
  }

  // If every joint rests in the same place, the rigs are in one pose. Bones whose axes still differ were
  // rolled.
  bool IsRolled() const {
    const std::vector<glm::dmat4> own = WorldTransforms(model_, RestPose(model_));
    const std::vector<glm::dmat4> theirs = WorldTransforms(donor_, RestPose(donor_));
    const auto coincides = [&](int node) { return IsNear(own[node][3], theirs[namesakes_[node]][3]); };
    const auto has_other_axes = [&](int node) { return !HaveSameAxes(own[node], theirs[namesakes_[node]]); };
    return std::ranges::all_of(bones_, coincides) && std::ranges::count_if(bones_, has_other_axes) > 1;
  }

  const Model& donor_;
  const Model& model_;
  const std::vector<int>& namesakes_;
  // These hold nodes of the donor.
  std::set<int> matched_;
  std::set<int> animated_;
  std::set<int> moving_;
  std::set<int> turned_;
  std::set<int> travelling_;
  // The model's nodes whose namesakes are animated.
  std::vector<int> bones_;
};

}  // namespace

bool IsSameRig(const Clip& clip, const Model& donor, const Model& model, const BoneMap& map) {
  const auto is_matched_by_name = [&](BoneRole role) {
    return map.model.empty() || map.namesakes[map.model.at(role).front()] == map.donor.at(role).front();
  };
  return std::ranges::all_of(MainRoles(), is_matched_by_name) &&
         RigComparison(clip, donor, model, map.namesakes).IsSame();
}

}  // namespace kiln
