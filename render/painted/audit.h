// Finds where a town's illusion breaks.
#pragma once

#include "render/painted/rig.h"
#include "render/painted/set.h"

namespace kiln::painted {

// A part of a picture.
struct Patch {
  // Of all that was looked at.
  double share = 0;
  // From (0, 0) at the top left to (1, 1).
  glm::dvec2 middle{0};
};

// The opaque paint that lands on none of its solids, and so is never drawn.
Patch UncoveredPaint(const Proxy& proxy);

// Paint that a view shows a second time, on faces that are hidden from the painting's own direction. Shares
// are of the proxy's paint, and middles are in the painting.
struct Doubling {
  // Mostly side walls, which smear the paint's edge and can pass for depth.
  Patch all;
  // What shows through clear texels of a nearer face, as a second copy of an outline.
  Patch ghosts;
};

// `pitch` is the one that the painting was laid on with.
Doubling DoubledPaint(const Proxy& proxy, const View& view, double pitch);

// Where a view sees nothing. What lies above the foot of a row of scenery is sky, and does not count.
Patch PastTheEdge(const Set& set, const View& view);

}  // namespace kiln::painted
