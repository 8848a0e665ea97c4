// Works out which bone of a donor, the model that a clip was made for, drives each bone of another model.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "render/geometry/humanoid.h"

namespace kiln {

// A match that the user chose. `from` names a node of the donor, or else a role as any known rig does.
struct BonePair {
  std::string from;
  int to = kNone;
};

struct BoneMap {
  // For each of the model's nodes, the donor's node that has its name or was paired with it, or kNone.
  std::vector<int> namesakes;
  // The same, after humanoids' bones have been matched by their roles.
  std::vector<int> sources;
  // The roles in each rig. Both are empty unless both rigs have all the main roles.
  Humanoid donor;
  Humanoid model;
  // The main roles that each rig lacks, if the two look like humanoids. No clip can then be borrowed.
  std::vector<BoneRole> lacking_in_donor;
  std::vector<BoneRole> lacking_in_model;
};

// Returns for each node of `model` the node of `other` that has its name, or kNone. An exact name is
// preferred to one in another namespace or letter case.
std::vector<int> FindNamesakes(const Model& other, const Model& model);

// Matches by the pairs first, then by role, and last by name.
BoneMap MatchBones(const Model& donor, const Model& model, std::span<const BonePair> pairs);

// Returns whether the clip's curves would mean the same on the model's bones as on their namesakes. The two
// may rest in different poses, as exporters often leave a rig on a clip's first frame.
bool IsSameRig(const Clip& clip, const Model& donor, const Model& model, const BoneMap& map);

// Returns the nearest node above `node` for which `holds` is true, or kNone.
template <typename Holds>
int FindAncestor(const Model& model, int node, const Holds& holds) {
  node = model.nodes[node].parent;
  while (node != kNone && !holds(node)) node = model.nodes[node].parent;
  return node;
}

}  // namespace kiln
