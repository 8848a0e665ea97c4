#pragma once

#include "render/painted/piece.h"

namespace kiln::painted {

// Builds a windmill's sails, centred on their hub and facing +z.
Piece SailsOf(const Sails& sails);

// Returns how far the sails have turned about z. Seen from the front, they turn anticlockwise.
inline double DegreesAt(const Sails& sails, double seconds) { return 6 * sails.turns_per_minute * seconds; }

}  // namespace kiln::painted
