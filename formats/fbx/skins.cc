#include "formats/fbx/skins.h"

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

#include "formats/model/factors.h"

namespace kiln::fbx {
namespace {

struct Pull {
  uint32_t point;
  int joint;
  float weight;
};

class SkinReader {
 public:
  SkinReader(int node, const glm::dmat4& offset, const Skeleton& skeleton, Arrays& arrays)
      : node_(node), offset_(offset), skeleton_(skeleton), arrays_(arrays) {}

  void AddDeformer(const Object& deformer) {
    for (const Object* cluster : deformer.SourcesOf("Deformer", "Cluster")) AddCluster(*cluster);
    const std::string_view type = deformer["SkinningType"].Text();
    all_dual_ = type == "DualQuaternion";
    if (type != "Blend") return;
    const std::vector<int32_t> points = arrays_.Read<int32_t>(deformer["Indexes"]);
    const std::vector<float> shares = arrays_.Read<float>(deformer["BlendWeights"]);
    for (size_t i = 0; i < std::min(points.size(), shares.size()); ++i)
      dual_shares_[points[i]] = ClampToUnit(shares[i]);
  }

  std::optional<Skin> Finish(ModelBuilder::BuiltMesh& built) && {
    if (pulls_.empty()) return std::nullopt;
    std::ranges::stable_sort(pulls_, {}, &Pull::point);
    for (size_t i = 0; i < built.points.size(); ++i) {
      AddInfluences(built.points[i], built.mesh.primitives[i]);
      AddDualShares(built.points[i], built.mesh.primitives[i]);
    }
    return std::move(skin_);
  }

 private:
  void AddCluster(const Object& cluster) {
    const std::vector<const Object*> bones = cluster.SourcesOf("Model");
    if (bones.empty() || !skeleton_.nodes.contains(bones.front())) return;
    if (cluster["Mode"].Text() == "Additive") {
      return arrays_.document().problems().Error(
          "unsupported-feature", arrays_.document().PlaceOf(*cluster.record),
          fmt::format(
              "the bone \"{}\" has additive skinning, which Kiln does not read; normalise its weights",
              bones.front()->name));
    }
    const int bone = skeleton_.nodes.at(bones.front());
    const int joint = AddJoint(bone, InverseBindOf(cluster, bone));
    const std::vector<int32_t> points = arrays_.Read<int32_t>(cluster["Indexes"]);
    const std::vector<float> weights = arrays_.Read<float>(cluster["Weights"]);
    if (points.size() != weights.size()) {
      return arrays_.document().Fail(*cluster.record, "a bone has more or fewer weights than points");
    }
    for (size_t i = 0; i < points.size(); ++i) {
      if (weights[i] > 0) pulls_.push_back({static_cast<uint32_t>(points[i]), joint, weights[i]});
    }
  }

  // Returns the transform from the mesh's node to the bone, as they stood when bound, or else at rest.
  glm::dmat4 InverseBindOf(const Object& cluster, int bone) {
    const std::vector<double> stored = arrays_.Read<double>(cluster["Transform"]);
    if (stored.size() == 16) return glm::make_mat4(stored.data());
    return glm::inverse(skeleton_.rest[bone]) * skeleton_.rest[node_];
  }

  int AddJoint(int node, const glm::dmat4& inverse_bind) {
    skin_.joints.push_back(node);
    skin_.inverse_binds.emplace_back(inverse_bind * offset_);
    return static_cast<int>(skin_.joints.size()) - 1;
  }

  void AddInfluences(const std::vector<uint32_t>& points, Primitive& primitive) {
    constexpr int64_t kBytesPerVertex = sizeof(glm::ivec4) + sizeof(glm::vec4);
    const auto add = [&](size_t vertex, size_t slot, int joint, float weight) {
      if (slot / 4 == primitive.influences.size() &&
          arrays_.budget().AddBytes(std::ssize(points) * kBytesPerVertex)) {
        primitive.influences.push_back(
            {std::vector(points.size(), glm::ivec4(0)), std::vector(points.size(), glm::vec4(0))});
      }
      if (slot / 4 >= primitive.influences.size()) return;
      primitive.influences[slot / 4].joints[vertex][static_cast<int>(slot % 4)] = joint;
      primitive.influences[slot / 4].weights[vertex][static_cast<int>(slot % 4)] = weight;
    };
    for (size_t vertex = 0; vertex < points.size(); ++vertex) {
      size_t slot = 0;
      for (const Pull& pull : std::ranges::equal_range(pulls_, points[vertex], {}, &Pull::point)) {
        add(vertex, slot++, pull.joint, pull.weight);
      }
      if (slot > 0) continue;
      // A point that no bone holds follows the mesh's own node.
      if (own_joint_ == kNone) own_joint_ = AddJoint(node_, glm::dmat4(1));
      add(vertex, 0, own_joint_, 1);
    }
  }

  void AddDualShares(const std::vector<uint32_t>& points, Primitive& primitive) const {
    if (!all_dual_ && dual_shares_.empty()) return;
    for (const uint32_t point : points) {
      const auto share = dual_shares_.find(point);
      primitive.dual_quaternion_shares.push_back(all_dual_                     ? 1
                                                 : share != dual_shares_.end() ? share->second
                                                                               : 0);
    }
  }

  int node_;
  glm::dmat4 offset_;
  const Skeleton& skeleton_;
  Arrays& arrays_;
  Skin skin_;
  std::vector<Pull> pulls_;
  int own_joint_ = kNone;
  bool all_dual_ = false;
  // Each point's share of dual-quaternion skinning.
  std::map<uint32_t, float> dual_shares_;
};

}  // namespace

std::optional<Skin> ReadSkin(const Object& geometry, int node, const glm::dmat4& offset,
                             const Skeleton& skeleton, Arrays& arrays, ModelBuilder::BuiltMesh& built) {
  SkinReader reader(node, offset, skeleton, arrays);
  for (const Object* deformer : geometry.SourcesOf("Deformer", "Skin")) reader.AddDeformer(*deformer);
  return std::move(reader).Finish(built);
}

}  // namespace kiln::fbx
