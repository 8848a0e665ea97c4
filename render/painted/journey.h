// Where the traveller is at any time.
#pragma once

#include "render/painted/set.h"

namespace kiln::painted {

struct Stance {
  glm::dvec3 feet{0};
  double height = 0;
  int pose = 0;
  bool faces_left = false;
};

class Journey {
 public:
  // What was wrong with one of the route's waypoints.
  struct Fault {
    enum Kind { kMoved, kCutOff };

    Kind kind;
    size_t waypoint;
    // Where the traveller went instead.
    glm::dvec2 place;
  };

  // `set` must outlive this. With no route, the traveller stands at the first magnet, or else mid-terrain.
  explicit Journey(const Set& set);

  Stance At(double seconds) const;
  // Returns the traveller standing on the nearest walkable spot. It is slower than At.
  Stance Near(const glm::dvec2& place) const;

  // Returns the point at a place on the ground, or on a deck above it.
  glm::dvec3 FeetAt(const glm::dvec2& place) const;
  // These return the time and the length of one trip along the route.
  double seconds() const { return stops_.back().seconds; }
  double metres() const { return stops_.back().metres; }
  const std::vector<Fault>& faults() const { return faults_; }

 private:
  struct Stop {
    double seconds;
    double metres;
    glm::dvec2 place;
    // Whether the traveller faces left on the way here.
    bool faces_left;
  };

  void GoTo(const glm::dvec2& place, double wait_seconds);
  Stance StanceAt(const glm::dvec2& place) const;

  const Set& set_;
  const Traveller& traveller_;
  std::vector<Stop> stops_;
  std::vector<Fault> faults_;
};

}  // namespace kiln::painted
