#include "render/geometry/bone_map.h"

#include <algorithm>
#include <map>
#include <set>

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

// If only one bone of a pair has a known role, the other is given that role too. Returns the model's nodes
// that were paired with a node of the donor, and not with a role.
std::vector<int> ApplyPairs(const Model& donor, const Model& model, std::span<const BonePair> pairs,
                            BoneMap& map) {
  std::set<BoneRole> replaced;
  std::vector<int> paired;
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
    map.namesakes[paired.emplace_back(node)] = source;
    if (!role && (role = RoleOf(node, map.model))) Assign(source, *role, donor, map.donor);
  }
  return paired;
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
  const std::vector<int> paired = ApplyPairs(donor, model, pairs, map);
  map.sources = map.namesakes;
  if (!ListLackingRoles(donor, map)) map.donor = map.model = {};
  for (const auto& [role, bones] : map.model) {
    for (size_t i = 0; i < bones.size(); ++i)
      map.sources[bones[i]] = SourceInChain(role, i, bones.size(), map.donor);
  }
  for (const int node : paired) map.sources[node] = map.namesakes[node];
  return map;
}

}  // namespace kiln
