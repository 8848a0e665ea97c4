#pragma once

#include <absl/functional/function_ref.h>
#include <glm/vec3.hpp>

#include <cstdint>
#include <optional>
#include <vector>

#include "jobs/lods/mesh.h"

namespace kiln::lods {

// A bounding volume hierarchy over a mesh, which must outlive it. Several threads may search it at once.
class TriangleTree {
 public:
  // Says whether a point that was found counts.
  using Filter = absl::FunctionRef<bool(const SurfacePoint&)>;

  struct Found {
    SurfacePoint point;
    float distance = 0;
  };

  explicit TriangleTree(const TriangleMesh& mesh);

  // These two consider each triangle's nearest point to `position`.
  bool HasPointWithin(float radius, const glm::vec3& position, Filter counts) const;
  std::optional<Found> Nearest(const glm::vec3& position, Filter counts) const;

  // Returns whether a ray meets the mesh, from either side, before it has gone `length` along `direction`.
  bool Blocks(const glm::vec3& origin, const glm::vec3& direction, float length, Filter counts) const;

 private:
  struct Branch {
    glm::vec3 low;
    glm::vec3 high;
    // A range of `triangles_`.
    uint32_t begin;
    uint32_t end;
    // The index of the second child, or 0 in a leaf. The first child is the next branch.
    uint32_t second = 0;
  };

  void Build(uint32_t begin, uint32_t end, const std::vector<glm::vec3>& centres);
  // Visits the triangles in each box whose `distance_to` is within `reach`, nearer boxes first. `visit` may
  // lessen `reach`, and ends the search by returning true, which is then the result.
  template <typename Distance, typename Visit>
  bool Search(uint32_t branch, const float& reach, const Distance& distance_to, const Visit& visit) const;
  Found NearestOn(uint32_t triangle, const glm::vec3& position) const;

  const TriangleMesh& mesh_;
  std::vector<uint32_t> triangles_;
  std::vector<Branch> branches_;
};

}  // namespace kiln::lods
