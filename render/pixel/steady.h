// Keeps a clip from shimmering. A slow motion would otherwise redraw every edge a little at each step, where
// an artist would slide the same pixels along, and redraw a limb only once it had really turned.
#pragma once

#include <glm/mat4x4.hpp>

#include <span>
#include <vector>

#include "render/bake/sprite.h"
#include "render/geometry/surface.h"

namespace kiln::pixel {

// How one bone is moved onto the grid of texels, in one facing.
struct Snap {
  // How many whole texels it has moved since its clip's first step.
  glm::ivec2 shift{0};
  // What is added to its vertices for that, in the model's own space.
  glm::vec3 offset{0};
};

// Follows the steps of one clip. Their surfaces must have their owners.
class Steadier {
 public:
  Steadier(const Projection& projection, const glm::dmat4& placement, int frames);

  // Takes the next step. Each bone that has hardly turned or bent gets back the shape that it had.
  void Advance(Surface& surface);

  // Returns each bone's snap for the last step.
  std::span<const Snap> SnapsOf(int frame) const { return snaps_[frame]; }

 private:
  void HoldShapes(Surface& surface, const std::vector<glm::vec3>& centres);
  void SnapToGrid(const std::vector<glm::vec3>& centres);

  Projection projection_;
  glm::dmat4 placement_;
  // The last step as it was drawn, and the centres of its bones then and at the first step.
  std::vector<Part> held_;
  std::vector<glm::vec3> held_centres_;
  std::vector<glm::vec3> first_centres_;
  std::vector<std::vector<Snap>> snaps_;
};

// Where a few texels of a calm area change for a single step, gives them what they have before and after it.
// The steps must have one frame.
void RemoveFlicker(std::span<Sprite* const> steps, bool loops);

}  // namespace kiln::pixel
