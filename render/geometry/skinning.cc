#include "render/geometry/skinning.h"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace kiln {
namespace {

// Moves vertices, with their normals and tangents.
class VertexTransform {
 public:
  explicit VertexTransform(const glm::dmat4& matrix) : matrix_(matrix) {
    const glm::dmat3 m(matrix);
    mirrors_ = glm::determinant(m) < 0;
    // The cofactor matrix, unlike the inverse transpose, survives a scale of zero on one axis.
    normal_matrix_ = glm::dmat3(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
    if (mirrors_) normal_matrix_ *= -1.0;
  }

  bool mirrors() const { return mirrors_; }

  void Apply(Part& part, size_t i) const {
    part.positions[i] = matrix_ * glm::dvec4(part.positions[i], 1);
    if (!part.normals.empty()) part.normals[i] = normal_matrix_ * glm::dvec3(part.normals[i]);
    if (!part.tangents.empty()) {
      glm::vec4& tangent = part.tangents[i];
      tangent = {glm::vec3(matrix_ * glm::dvec4(glm::vec3(tangent), 0)), mirrors_ ? -tangent.w : tangent.w};
    }
  }

 private:
  glm::dmat4 matrix_;
  glm::dmat3 normal_matrix_;
  bool mirrors_;
};

void ReverseWinding(Part& part) {
  for (size_t i = 0; i < part.indices.size(); i += 3) std::swap(part.indices[i + 1], part.indices[i + 2]);
}

// Calls `visit(joint, weight)` for each joint that holds a vertex.
template <typename Visit>
void ForEachInfluence(const Primitive& primitive, size_t vertex, const Visit& visit) {
  for (const Influences& set : primitive.influences) {
    for (int k = 0; k < 4; ++k) {
      if (set.weights[vertex][k] > 0) visit(set.joints[vertex][k], double{set.weights[vertex][k]});
    }
  }
}

// A transform as a stretch, then a rigid motion held as a dual quaternion. Blending these keeps the volume of
// a twisted limb: Kavan and others, "Geometric Skinning with Approximate Dual Quaternion Blending".
struct DualTransform {
  static DualTransform Of(const glm::dmat4& matrix) {
    const Trs trs = Trs::Of(matrix);
    const glm::dquat turn = glm::normalize(glm::dquat(trs.rotation.w, glm::dvec3(trs.rotation)));
    return {turn, glm::dquat(0, trs.translation / 2.0) * turn,
            glm::mat3_cast(glm::conjugate(turn)) * glm::dmat3(matrix)};
  }

  void Add(const DualTransform& other, double weight) {
    // A quaternion and its negative are the same turn, and must not cancel.
    const double signed_weight = glm::dot(real, other.real) < 0 ? -weight : weight;
    real += other.real * signed_weight;
    dual += other.dual * signed_weight;
    stretch += other.stretch * weight;
  }

  glm::dmat4 Matrix() const {
    const glm::dquat shift = dual * glm::conjugate(real) * (2 / glm::dot(real, real));
    glm::dmat4 matrix(glm::mat3_cast(glm::normalize(real)) * stretch);
    matrix[3] = {shift.x, shift.y, shift.z, 1};
    return matrix;
  }

  glm::dquat real{0, 0, 0, 0};
  glm::dquat dual{0, 0, 0, 0};
  glm::dmat3 stretch{0};
};

}  // namespace

void Move(Part& part, const glm::dmat4& matrix) {
  const VertexTransform transform(matrix);
  for (size_t i = 0; i < part.positions.size(); ++i) transform.Apply(part, i);
  if (transform.mirrors()) ReverseWinding(part);
}

void Deform(Part& part, const Primitive& primitive, std::span<const glm::dmat4> joints,
            const glm::dmat4& node) {
  const std::vector<float>& dual_shares = primitive.dual_quaternion_shares;
  std::vector<DualTransform> dual_joints;
  for (size_t i = 0; i < joints.size() && !dual_shares.empty(); ++i)
    dual_joints.push_back(DualTransform::Of(joints[i]));
  size_t mirrored = 0;
  for (size_t i = 0; i < part.positions.size(); ++i) {
    glm::dmat4 blend(0);
    double total = 0;
    ForEachInfluence(primitive, i, [&](int joint, double weight) {
      blend += joints[joint] * weight;
      total += weight;
    });
    blend = total > 0 ? blend / total : node;
    if (const double share = dual_shares.empty() ? 0 : dual_shares[i]; share > 0 && total > 0) {
      DualTransform dual;
      ForEachInfluence(primitive, i,
                       [&](int joint, double weight) { dual.Add(dual_joints[joint], weight / total); });
      blend = blend * (1 - share) + dual.Matrix() * share;
    }
    const VertexTransform transform(blend);
    transform.Apply(part, i);
    mirrored += transform.mirrors() ? 1 : 0;
  }
  if (2 * mirrored > part.positions.size()) ReverseWinding(part);
}

}  // namespace kiln
