#pragma once

#include "render/painted/piece.h"

namespace kiln::painted {

// Builds a windmill's sails, centred on their hub and facing +z.
Piece SailsOf(const Sails& sails);

}  // namespace kiln::painted
