#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "base/non_copyable.h"
#include "render/sheets/playing.h"
#include "render/stage/sketch.h"

namespace kiln {

class Character;

struct Actor {
  const Character* character;
  std::string action;
  int step;
  glm::vec3 position;
  // A unit vector.
  glm::vec2 facing;
  Tint tint;
};

// Characters and effects at one instant, in a part of the picture that nothing else touches.
struct Tableau {
  Rect cell;
  // The point in the cell's middle.
  glm::vec3 focus{0};
  // Moves the whole view, in texels.
  glm::ivec2 kick{0};
  std::vector<Actor> actors;
  Sketch sketch;
  std::vector<SheetQuad> sheets;
};

// What a cell shows from moment to moment.
class Playlet : NonCopyable {
 public:
  virtual ~Playlet() = default;

  // The cell is left for the caller to set.
  virtual Tableau At(double seconds) const = 0;
};

}  // namespace kiln
