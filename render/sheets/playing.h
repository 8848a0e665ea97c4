// Works out what a sheet that has been spawned shows at an instant.
#pragma once

#include <vector>

#include "render/projection.h"
#include "render/sheets/sheet.h"

namespace kiln {

struct SheetSpawn {
  const Sheet* sheet = nullptr;
  // The point of the ground beneath it, or the feet of what it follows. The offset is snapped on its own, so
  // that the two keep in step.
  glm::dvec3 base{0};
  glm::dvec3 offset{0};
  // If so, billboards start from the mobile's front and not from its axis.
  bool is_on_mobile = false;
  // In game space. Zero is as drawn.
  glm::dvec3 facing{0};
  int scale = 1;
  // Since the spawn.
  double seconds = 0;
  // If set, it stays on this frame, or on its last.
  std::optional<int> held_frame;
};

// One frame in its place.
struct SheetQuad {
  const Sheet* sheet;
  // From the game's origin, in texels.
  Rect on_screen;
  glm::ivec2 anchor_on_screen;
  int frame;
  int row;
  // Quarter turns, anticlockwise on the screen.
  int turns;
  int scale;
  // Of the anchor, once it has been nudged.
  glm::dvec3 position;
  // The ground's height.
  double floor;
};

// Adds the sheet and its companions, but for those that are over.
void PlaySheet(const SheetSpawn& spawn, const Projection& projection, std::vector<SheetQuad>& quads);

}  // namespace kiln
