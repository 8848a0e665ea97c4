#include "render/geometry/pose.h"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

#include "render/geometry/rigging.h"
#include "render/geometry/shading_frames.h"
#include "render/geometry/skinning.h"

namespace kiln {
namespace {

template <typename Vector>
void AddWeighted(std::vector<Vector>& values, const std::vector<Vector>& offsets, float weight) {
  for (size_t i = 0; i < std::min(values.size(), offsets.size()); ++i) values[i] += weight * offsets[i];
}

// Returns the morphed primitive in its own space, with the texture coordinates that its material's maps read.
Part Morph(const Primitive& primitive, const Material& material, std::span<const float> weights) {
  Part part{primitive.material, primitive.indices,  primitive.positions,
            primitive.normals,  primitive.tangents, primitive.colors};
  std::map<int, std::vector<glm::vec2>> uv_sets = primitive.uv_sets;
  for (size_t i = 0; i < std::min(weights.size(), primitive.targets.size()); ++i) {
    if (weights[i] == 0) continue;
    const MorphTarget& target = primitive.targets[i];
    AddWeighted(part.positions, target.positions, weights[i]);
    AddWeighted(part.normals, target.normals, weights[i]);
    AddWeighted(part.colors, target.colors, weights[i]);
    for (const auto& [set, offsets] : target.uv_sets) AddWeighted(uv_sets[set], offsets, weights[i]);
  }
  for (int slot = 0; slot < kMapCount; ++slot) {
    const TextureMap& map = material.maps[slot];
    if (!map.image) continue;
    part.uvs[slot] = uv_sets.at(map.uv_set);
    for (glm::vec2& uv : part.uvs[slot]) uv = map.uv_transform * glm::vec3(uv, 1);
  }
  return part;
}

// Replaces each zero with a tiny scale, since a child could not undo a scale of zero.
glm::dvec3 Invertible(glm::dvec3 scale) {
  constexpr double kNearlyZero = 1e-9;
  for (int axis = 0; axis < 3; ++axis) {
    if (scale[axis] == 0) scale[axis] = kNearlyZero;
  }
  return scale;
}

// Bones are numbered below this, which bounds the memory that following them takes.
constexpr int kMostBones = 256;

// Returns the index in the skin of the joint that moves a vertex most, or kNone. A tie goes the same way
// whatever the joints' order, since the copies of a vertex along a seam must agree.
int StrongestJoint(const Primitive& primitive, size_t vertex) {
  std::pair<float, int> strongest(0, kNone);
  for (const Influences& influences : primitive.influences) {
    for (int i = 0; i < 4; ++i) {
      // A joint that has no weight need not exist.
      const float weight = influences.weights[vertex][i];
      if (weight > 0) strongest = std::max(strongest, {weight, influences.joints[vertex][i]});
    }
  }
  return strongest.second;
}

bool Moves(const Curve& curve) {
  if (!curve.IsTransform()) return false;
  constexpr float kNoise = 1e-5F;
  const size_t stride = curve.values.size() / curve.times.size();
  for (size_t i = stride; i < curve.values.size(); ++i) {
    if (std::abs(curve.values[i] - curve.values[i % stride]) > kNoise) return true;
  }
  return false;
}

class Poser {
 public:
  Poser(const Model& model, const Pose& pose, std::span<const int> bones)
      : model_(model), pose_(pose), bones_(bones), world_(WorldTransforms(model, pose)) {
    for (const Skin& skin : model.skins) {
      std::vector<glm::dmat4>& joints = joints_.emplace_back();
      for (size_t i = 0; i < skin.joints.size(); ++i) {
        joints.push_back(world_[skin.joints[i]] * glm::dmat4(skin.inverse_binds[i]));
      }
    }
  }

  void AddNode(int index) {
    const Node& node = model_.nodes[index];
    for (const Primitive& primitive : model_.meshes[node.mesh].primitives) {
      Part shape = Morph(primitive, model_.materials[primitive.material], pose_.morph_weights[index]);
      if (!bones_.empty()) shape.owners = OwnersOf(primitive, index);
      for (size_t i = 0; i < std::max<size_t>(node.instances.size(), 1); ++i) {
        Part part = shape;
        if (node.skin != kNone && !primitive.influences.empty()) {
          Deform(part, primitive, joints_[node.skin], world_[index]);
        } else {
          Move(part, node.instances.empty() ? world_[index] : world_[index] * glm::dmat4(node.instances[i]));
        }
        CompleteShadingFrames(part, model_.materials[part.material]);
        NoteLowest(part, index);
        parts_[part.material].Append(part);
      }
    }
  }

  Surface Finish() {
    Surface surface{.lowest_node = lowest_node_};
    for (auto& [material, part] : parts_) {
      part.material = static_cast<int>(surface.materials.size());
      surface.materials.push_back(model_.materials[material]);
      surface.parts.push_back(std::move(part));
    }
    return surface;
  }

 private:
  std::vector<Owner> OwnersOf(const Primitive& primitive, int node) const {
    std::vector<Owner> owners(primitive.positions.size(),
                              {static_cast<float>(node), static_cast<float>(bones_[node])});
    const int skin = model_.nodes[node].skin;
    for (size_t i = 0; skin != kNone && i < owners.size(); ++i) {
      const int joint = StrongestJoint(primitive, i);
      if (joint != kNone)
        owners[i].bone_number = static_cast<float>(bones_[model_.skins[skin].joints[joint]]);
    }
    return owners;
  }

  void NoteLowest(const Part& part, int node) {
    for (const glm::vec3& position : part.positions) {
      if (position.y >= lowest_) continue;
      lowest_ = position.y;
      lowest_node_ = node;
    }
  }

  const Model& model_;
  const Pose& pose_;
  std::span<const int> bones_;
  std::vector<glm::dmat4> world_;
  std::vector<std::vector<glm::dmat4>> joints_;
  std::map<int, Part> parts_;
  float lowest_ = INFINITY;
  int lowest_node_ = 0;
};

}  // namespace

void InheritScales(const Model& model, const std::map<int, Trs>& moved, std::vector<glm::dmat4>& locals) {
  const auto inherits_whole = [](const Node& node) {
    return node.scale_inheritance == ScaleInheritance::kWhole;
  };
  if (std::ranges::all_of(model.nodes, inherits_whole)) return;
  // These hold each node's scale from above that acts along its own axes, and that times its own scale.
  std::vector<glm::dvec3> inherited(model.nodes.size(), glm::dvec3(1));
  std::vector<glm::dvec3> total(model.nodes.size());
  for (const int index : model.order) {
    const Node& node = model.nodes[index];
    const auto found = moved.find(index);
    Trs trs = found == moved.end() ? node.rest : found->second;
    const bool plain = inherits_whole(node) || node.parent == kNone;
    if (!plain) {
      const bool compensated = node.scale_inheritance == ScaleInheritance::kCompensated;
      inherited[index] = compensated ? inherited[node.parent] : total[node.parent];
    }
    total[index] = Invertible(trs.scale) * inherited[index];
    if (plain && total[index] == trs.scale) continue;
    // The parent's scale still moves the node's origin, and is undone before the node turns.
    const glm::dmat4 origin = glm::translate(glm::dmat4(1), trs.translation);
    trs = {.rotation = trs.rotation, .scale = total[index]};
    locals[index] = (plain ? origin : glm::scale(origin, 1.0 / total[node.parent])) * trs.Matrix();
  }
}

Pose RestPose(const Model& model) {
  Pose pose;
  for (const Node& node : model.nodes) {
    pose.locals.push_back(node.local);
    pose.morph_weights.push_back(node.morph_weights);
    pose.visible.push_back(node.visible);
  }
  InheritScales(model, {}, pose.locals);
  return pose;
}

std::vector<glm::dmat4> WorldTransforms(const Model& model, const Pose& pose) {
  glm::dmat4 shift(1);
  shift[3] = {pose.shift, 1};
  std::vector<glm::dmat4> world(model.nodes.size());
  for (const int index : model.order) {
    const int parent = model.nodes[index].parent;
    world[index] = (parent == kNone ? shift : world[parent]) * pose.locals[index];
  }
  return world;
}

std::vector<bool> VisibleNodes(const Model& model, const Pose& pose) {
  std::vector<bool> visible = pose.visible;
  for (const int index : model.order) {
    const Node& node = model.nodes[index];
    if (node.parent != kNone && node.inherits_visibility && !visible[node.parent]) visible[index] = false;
  }
  return visible;
}

std::vector<int> FindBones(const Model& model, std::span<const Clip> clips) {
  std::vector<bool> is_bone(model.nodes.size());
  for (const Skin& skin : model.skins) {
    for (const int joint : skin.joints) is_bone[joint] = true;
  }
  for (const Clip& clip : clips) {
    for (const Curve& curve : clip.curves) is_bone[curve.node] = is_bone[curve.node] || Moves(curve);
  }
  std::vector<int> bones(model.nodes.size());
  int last = 0;
  for (const int index : model.order) {
    const int parent = model.nodes[index].parent;
    if (parent != kNone) bones[index] = bones[parent];
    if (is_bone[index] && last + 1 < kMostBones) bones[index] = ++last;
  }
  return bones;
}

Surface Flatten(const Model& model, const Pose& pose, int scene, std::span<const int> bones) {
  const std::vector<bool> in_scene =
      scene == kNone ? std::vector(model.nodes.size(), true) : Subtrees(model, model.scenes[scene]);
  const std::vector<bool> visible = VisibleNodes(model, pose);
  Poser poser(model, pose, bones);
  for (const int index : model.order) {
    if (model.nodes[index].mesh != kNone && in_scene[index] && visible[index]) poser.AddNode(index);
  }
  return poser.Finish();
}

}  // namespace kiln
