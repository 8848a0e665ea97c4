// Thins a plant's leaves, and enlarges those that remain so that it covers as much as before. Cook, Halstead,
// Planck and Ryu, "Stochastic Simplification of Aggregate Detail".
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "jobs/lods/mesh.h"
#include "jobs/lods/shapes.h"

namespace kiln::lods {

class Foliage {
 public:
  // `shapes` are those of `original`, and must outlive this.
  Foliage(const TriangleMesh& original, const std::vector<Shape>& shapes);

  // Returns whether a shell is a cut-out or a sheet, and is small beside the whole plant.
  bool IsLeaf(uint32_t shell) const;

  // Lets one leaf stand for several neighbours, so long as its edge moves by no more than about `tolerance`
  // metres. `level` is the original, or a simplified mesh that has all of its leaves.
  TriangleMesh Thin(const TriangleMesh& level, float tolerance) const;

 private:
  // What becomes of one shell.
  struct Placement {
    // The area that it stands for, as a multiple of its own. It is 0 for a leaf that is left out.
    float share = 1;
    // The centre of that area.
    glm::vec3 centre{0};
  };

  // Splits leaves into groups of neighbours, and chooses one leaf to stand for each group.
  void Group(std::span<uint32_t> leaves, float tolerance, std::vector<Placement>& placements) const;
  // A `growth` of 1 keeps the leaves' area, and 0 leaves each as large as it was.
  TriangleMesh Place(const TriangleMesh& level, const std::vector<Placement>& placements, float growth) const;
  // Returns how many of a fixed set of rays, from all round and above, meet a mesh.
  int Coverage(const TriangleMesh& mesh) const;

  const std::vector<Shape>& shapes_;
  Box bounds_;
  int coverage_;
};

}  // namespace kiln::lods
