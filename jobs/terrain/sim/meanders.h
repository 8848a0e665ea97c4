// Gives a river's line its natural shape. Each of these keeps its stations, and leaves its ends in place.
#pragma once

#include "jobs/terrain/sim/lines.h"
#include "jobs/terrain/sim/random.h"

namespace kiln::terrain {

// Turns steps between cells into curves.
void Straighten(Line& river);

// Swings it from side to side, where it falls slowly and its valley has room. `heights` covers the map.
void Meander(float strength, const Field& heights, float cell_m, const Random& random, Line& river);

// Widens a river towards its mouth, as far up as the tide would reach.
void OpenEstuary(Line& river);

}  // namespace kiln::terrain
