// Keeps a clip from shimmering. A slow motion would otherwise redraw every edge a little at each step, where
// an artist would slide the same pixels along, and redraw a limb only once it had really turned.
#pragma once

#include <glm/mat4x4.hpp>

#include <span>
#include <vector>

#include "render/bake/framing.h"

namespace kiln::pixel {

// No vertex ends up more than about this many texels from its true place.
inline constexpr int kMostDrift = 2;

// How one bone is moved onto the grid of texels, in one facing.
struct Snap {
  // How many whole texels it has moved since its clip's first step.
  glm::ivec2 shift{0};
  // What is added to its vertices for that, in the model's own space.
  glm::vec3 offset{0};
};

// Returns the middle of each bone's vertices. The surface must have its owners.
std::vector<glm::vec3> CentresOfBones(const Surface& surface);

// Follows the steps of one clip.
class Steadier {
 public:
  // `centres` has CentresOfBones for each step, and must outlive it.
  Steadier(const BakeOptions& options, std::span<const std::vector<glm::vec3>> centres);

  // Takes the next step. Each bone that has hardly turned or bent gets back the shape that it had.
  void Advance(Surface& surface);

  // Takes a layer for the step that was taken last. Its bones keep their shapes when the body's do, so that
  // the two do not slip. They must be bones that the body has.
  void Follow(Surface& layer);

  // Returns each bone's snap, for the step that was taken last.
  std::vector<Snap> SnapsOf(int frame) const;

 private:
  // Returns how far a bone is on the screen from where it starts.
  glm::dvec2 TravelOf(size_t bone, size_t step, const glm::dmat3& to_game) const;
  glm::vec3 CentreOf(size_t bone, size_t step) const;
  // Gives bones the shapes that they have in `held`, and then stores the surface there. It leaves out those
  // that are marked in `is_redrawn`, and marks those that are over `texels` out.
  void HoldShapes(double texels, std::vector<bool>& is_redrawn, std::vector<Part>& held,
                  Surface& surface) const;

  const BakeOptions& options_;
  std::span<const std::vector<glm::vec3>> centres_;
  // The bones' shifts, by facing, bone and step.
  std::vector<std::vector<std::vector<glm::ivec2>>> shifts_;
  size_t step_ = -1;
  // The last step as it was drawn, and the bones that took a new shape for it.
  std::vector<Part> held_;
  std::vector<Part> held_layer_;
  std::vector<bool> is_redrawn_;
  // For each bone, the steps for which it has kept its shape, and whether it is turning too fast to be held.
  std::vector<int> ages_;
  std::vector<bool> is_fast_;
};

}  // namespace kiln::pixel
