#pragma once

#include "render/scene/scene.h"

namespace kiln::scene {

// A scene that shows off one figure under a circling light: standing and turning, or if it is a tile, as
// ground.
Scene Turntable(Figure figure, bool with_floor);

}  // namespace kiln::scene
