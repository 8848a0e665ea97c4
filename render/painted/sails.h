#pragma once

#include "render/painted/piece.h"

namespace kiln::painted {

// About their hub, facing +z.
Piece SailsOf(const Sails& sails);

// How far they have turned about z. Seen from the front, they go anticlockwise.
inline double DegreesAt(const Sails& sails, double seconds) { return 6 * sails.turns_per_minute * seconds; }

}  // namespace kiln::painted
