#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "base/non_copyable.h"
#include "render/sheets/playing.h"
#include "render/toon/effect_geometry.h"

namespace kiln {

class Character;

struct Actor {
  const Character* character;
  std::string action;
  int step;
  glm::vec3 position;
  // The unit vector along the ground that the actor faces.
  glm::vec2 facing;
  Tint tint;
};

// Characters and effects at one instant.
struct StageFrame {
  // The point in the middle of the view.
  glm::vec3 focus{0};
  // How far the whole view is shaken aside, in texels.
  glm::ivec2 shake{0};
  std::vector<Actor> actors;
  EffectGeometry effects;
  std::vector<SheetQuad> sheets;
};

// What a stage shows from moment to moment.
class StageAnimation : NonCopyable {
 public:
  virtual ~StageAnimation() = default;

  // Returns what is on the stage at a time.
  virtual StageFrame At(double seconds) const = 0;
};

}  // namespace kiln
