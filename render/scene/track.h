#pragma once

#include <optional>
#include <vector>

#include "render/scene/scene.h"

namespace kiln {

// Follows a route at an even speed.
class Track {
 public:
  struct Spot {
    glm::dvec3 position;
    // The direction of travel in degrees clockwise from north, if it moves over the ground.
    std::optional<double> bearing;
  };

  // An eased track slows to a halt at the ends of a route that is not a loop. The route must outlive it.
  explicit Track(const Route& route, bool eased = false);

  Spot At(double seconds) const;
  bool moves() const { return points_.size() > 1 || route_->circle > 0; }
  // Returns the least and greatest height on the route.
  std::pair<double, double> Heights() const;

 private:
  const Route* route_;
  bool eased_;
  // The route as short straight pieces, and how far along it each point lies.
  std::vector<glm::dvec3> points_;
  std::vector<double> distances_;
};

}  // namespace kiln
