// Finds the places where a painted town stops looking three-dimensional.
#pragma once

#include "render/painted/rig.h"
#include "render/painted/set.h"

namespace kiln::painted {

// The size and position of a faulty area.
struct Patch {
  // Its fraction of the area that was examined.
  double share = 0;
  // Its centre, from (0, 0) at the top left to (1, 1).
  glm::dvec2 middle{0};
};

// Measures the opaque paint that lands on none of the proxy's solids, and so is never drawn.
Patch UncoveredPaint(const Proxy& proxy);

// Paint that a view shows a second time, on faces that are hidden from the painting's own direction. Each
// share is a fraction of the proxy's paint, and each middle is a position in the painting.
struct DoubledAreas {
  // All such paint. Most is on side walls, which smear the paint's edge and can pass for depth.
  Patch all;
  // The part that shows through clear texels of a nearer face, as a second copy of an outline.
  Patch ghosts;
};

// Measures the doubled paint in a view. `pitch` is the angle from which the painting was projected.
DoubledAreas DoubledPaint(const Proxy& proxy, const Camera& view, double pitch);

// Measures the part of a view that shows nothing. The sky above a row of scenery does not count.
Patch PastTheEdge(const Set& set, const Camera& view);

}  // namespace kiln::painted
