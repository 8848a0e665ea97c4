// Works out what a sheet that has been spawned shows at an instant.
#pragma once

#include <vector>

#include "render/core/projection.h"
#include "render/sheets/sheet.h"

namespace kiln {

struct SheetSpawn {
  const Sheet* sheet = nullptr;
  // The point of the ground beneath it, or the feet of what it follows. The offset is snapped on its own, so
  // that the two keep in step.
  glm::dvec3 base{0};
  glm::dvec3 offset{0};
  // Whether it follows a figure. Billboards then start from the figure's front, and not from its axis.
  bool is_on_mobile = false;
  // The direction in game space that it heads in. With zero, it is shown as drawn, or facing south.
  glm::dvec3 facing{0};
  int scale = 1;
  // The time since the spawn.
  double seconds = 0;
  // If set, it stays on this frame, or on its last.
  std::optional<int> held_frame;
};

// One frame of a sheet, at its place in the picture.
struct SheetQuad {
  const Sheet* sheet;
  // These two are in screen texels from the game's origin.
  Rect on_screen;
  glm::ivec2 anchor_on_screen;
  int frame;
  int row;
  // Quarter turns, anticlockwise on the screen.
  int turns;
  int scale;
  // The anchor's position in the game, after its nudge towards the viewer.
  glm::dvec3 position;
  // The ground's height.
  double floor;
};

// Adds quads for the sheet and its companions, except those that have finished.
void PlaySheet(const SheetSpawn& spawn, const Projection& projection, std::vector<SheetQuad>& quads);

}  // namespace kiln
