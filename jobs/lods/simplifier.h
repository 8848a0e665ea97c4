#pragma once

#include <vector>

#include "base/progress.h"
#include "base/status.h"
#include "jobs/lods/collapser.h"
#include "jobs/lods/foliage.h"
#include "jobs/lods/mesh.h"
#include "jobs/lods/samples.h"
#include "jobs/lods/shapes.h"
#include "jobs/lods/triangle_tree.h"

namespace kiln::lods {

// Makes meshes that stay within a given distance of an original.
//
// Collapsing edges alone bounds no error: it blunts spikes, closes holes and smears colours. So each result
// is compared with the original, vertices are locked where it strays, and the original is collapsed again.
class Simplifier {
 public:
  // The mesh must have a triangle, and must outlive the simplifier. The leaves of foliage are also thinned.
  Simplifier(const TriangleMesh& original, bool is_foliage);

  // `tolerance` is in metres. `keep_alive` is called now and then, and its error is passed on.
  absl::StatusOr<TriangleMesh> Simplify(float tolerance,
                                        const std::function<absl::Status()>& keep_alive) const;

 private:
  // The state of one call of Simplify.
  struct Attempt;
  // A place where a level differs too much from the original.
  struct Flaw;

  Attempt Begin(float tolerance) const;
  // Returns whether a shell must keep its area, as a cut-out or a leaf must.
  bool IsCard(uint32_t shell) const;
  bool IsShown(const Sample& sample, const Attempt& attempt, const TriangleTree& level_tree) const;
  // These two find what the level lacks of the original, and what it has that the original does not.
  std::vector<Flaw> FindLosses(const Attempt& attempt) const;
  std::vector<Flaw> FindAdditions(const Attempt& attempt) const;
  // Restores a shell or locks a vertex for the worst flaw of each region. Returns false if it could do
  // nothing.
  bool Mend(std::vector<Flaw> flaws, Attempt& attempt) const;

  const TriangleMesh& original_;
  TriangleTree tree_;
  std::vector<Shape> shapes_;
  std::vector<Sample> samples_;
  EdgeCollapser collapser_;
  std::optional<Foliage> foliage_;
};

}  // namespace kiln::lods
