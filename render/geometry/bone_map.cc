#include "render/geometry/bone_map.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <map>
#include <set>

#include "render/geometry/animation.h"
#include "render/geometry/rigging.h"

namespace kiln {
namespace {

std::optional<BoneRole> RoleOf(int node, const Humanoid& rig) {
  for (const auto& [role, bones] : rig) {
    if (std::ranges::count(bones, node) > 0) return role;
  }
  return std::nullopt;
}

// Gives a node this role and no other. It keeps the order of a role's bones.
void Assign(int node, BoneRole role, const Model& model, Humanoid& rig) {
  for (auto& [each, bones] : rig) std::erase(bones, node);
  rig[role].push_back(node);
  std::ranges::sort(rig[role], {}, [&](int bone) { return std::ranges::find(model.order, bone); });
  std::erase_if(rig, [](const auto& entry) { return entry.second.empty(); });
}

// A pair tells each rig of a role that only the other's name shows.
void ApplyPairs(const Model& donor, const Model& model, std::span<const BonePair> pairs, BoneMap& map) {
  std::set<BoneRole> replaced;
  for (const auto& [name, node] : pairs) {
    const auto is_named = [&, plain = PlainBoneName(name)](int each) {
      return PlainBoneName(donor.nodes[each].name) == plain;
    };
    const auto found = std::ranges::find_if(donor.order, is_named);
    const int source = found == donor.order.end() ? kNone : *found;
    std::optional<BoneRole> role = source == kNone ? RoleOfName(name) : RoleOf(source, map.donor);
    if (role && replaced.insert(*role).second) map.model.erase(*role);
    if (role) Assign(node, *role, model, map.model);
    if (source == kNone) continue;
    map.namesakes[node] = source;
    if (!role && (role = RoleOf(node, map.model))) Assign(source, *role, donor, map.donor);
  }
}

// A role's bones may be more or fewer in the donor. A finger's are counted from the knuckle, since some rigs
// end it with a marker. Others are spread evenly so that the last ones meet, as the two chests must.
int SourceInChain(BoneRole role, size_t index, size_t count, const Humanoid& donor) {
  const std::vector<int>& chain = BonesAtOrAbove(role, donor);
  if (!donor.contains(role)) return chain.back();
  return chain[role.IsFinger() ? std::min(index, chain.size() - 1)
                               : ((index + 1) * chain.size() - 1) / count];
}

bool MatchesAllThatMoves(const Model& donor, const std::vector<int>& namesakes) {
  const std::set<int> matched(namesakes.begin(), namesakes.end());
  return std::ranges::all_of(donor.clips, [&](const Clip& clip) {
    return std::ranges::all_of(clip.curves, [&](const Curve& curve) { return matched.contains(curve.node); });
  });
}

// Returns whether both rigs have every main role.
bool ListLackingRoles(const Model& donor, BoneMap& map) {
  const std::vector<BoneRole> roles = MainRoles();
  for (const BoneRole role : roles) {
    if (!map.donor.contains(role)) map.lacking_in_donor.push_back(role);
    if (!map.model.contains(role)) map.lacking_in_model.push_back(role);
  }
  if (map.lacking_in_donor.empty() && map.lacking_in_model.empty()) return true;
  // An animal has some of a humanoid's names, and is matched by them alone.
  const bool is_other_creature =
      2 * std::min(map.lacking_in_donor.size(), map.lacking_in_model.size()) > roles.size() ||
      (map.lacking_in_donor == map.lacking_in_model && MatchesAllThatMoves(donor, map.namesakes));
  if (is_other_creature) map.lacking_in_donor = map.lacking_in_model = {};
  return false;
}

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

  // If all the joints rest in the same places, other axes cannot be another pose.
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

std::vector<int> FindNamesakes(const Model& other, const Model& model) {
  std::map<std::string, int> by_name;
  std::map<std::string, int> by_plain_name;
  for (int i = 0; i < std::ssize(other.nodes); ++i) {
    if (!other.nodes[i].name.empty()) by_name.emplace(other.nodes[i].name, i);
  }
  const auto take = [](std::map<std::string, int>& free, const std::string& name) {
    const auto entry = free.extract(name);
    return entry ? entry.mapped() : kNone;
  };
  std::vector<int> namesakes(model.nodes.size());
  for (size_t i = 0; i < namesakes.size(); ++i) namesakes[i] = take(by_name, model.nodes[i].name);
  for (const auto& [name, node] : by_name) by_plain_name.emplace(PlainBoneName(name), node);
  by_plain_name.erase("");
  for (size_t i = 0; i < namesakes.size(); ++i) {
    if (namesakes[i] == kNone) namesakes[i] = take(by_plain_name, PlainBoneName(model.nodes[i].name));
  }
  return namesakes;
}

BoneMap MatchBones(const Model& donor, const Model& model, std::span<const BonePair> pairs) {
  BoneMap map{
      .namesakes = FindNamesakes(donor, model), .donor = FindHumanoid(donor), .model = FindHumanoid(model)};
  ApplyPairs(donor, model, pairs, map);
  map.sources = map.namesakes;
  if (!ListLackingRoles(donor, map)) map.donor = map.model = {};
  for (const auto& [role, bones] : map.model) {
    for (size_t i = 0; i < bones.size(); ++i)
      map.sources[bones[i]] = SourceInChain(role, i, bones.size(), map.donor);
  }
  for (const BonePair& pair : pairs) {
    if (map.namesakes[pair.to] != kNone) map.sources[pair.to] = map.namesakes[pair.to];
  }
  return map;
}

bool IsSameRig(const Clip& clip, const Model& donor, const Model& model, const BoneMap& map) {
  const auto is_matched_by_name = [&](BoneRole role) {
    return map.model.empty() || map.namesakes[map.model.at(role).front()] == map.donor.at(role).front();
  };
  return std::ranges::all_of(MainRoles(), is_matched_by_name) &&
         RigComparison(clip, donor, model, map.namesakes).IsSame();
}

}  // namespace kiln
