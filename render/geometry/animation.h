#pragma once

#include <vector>

#include "render/geometry/pose.h"

namespace kiln {

// Returns whether a curve has more than one value.
bool Varies(const Curve& curve);

// Returns times that divide a range evenly, about `fps` to a second. A loop leaves out its end, which would
// repeat its start. Any other clip keeps it, so that a door ends fully open.
std::vector<double> EvenSteps(double from, double to, double fps, bool loops);

// Plays one clip on a model. Both must outlive it.
class Player {
 public:
  // With `in_place`, the model does not travel over the ground.
  Player(const Model& model, const Clip& clip, bool in_place);

  // Returns the time of the first key.
  double start() const { return start_; }
  // Returns the time from the first key to the last, or 0 if the clip only holds a pose.
  double seconds() const { return end_ - start_; }
  // Returns whether the clip ends in the pose that it starts in, wherever it has travelled to.
  bool loops() const { return loops_; }

  // Counts from the first key. Times outside the clip give its first or last pose. With `in_place`, the
  // pose's shift undoes the travel so far.
  Pose At(double seconds) const;

 private:
  Pose Sample(double time) const;
  glm::dvec3 CarrierAt(double time) const;
  void FindCarrier();
  bool EndsAsItStarts() const;

  const Model& model_;
  const Clip& clip_;
  bool in_place_;
  double start_ = 0;
  double end_ = 0;
  bool loops_ = false;
  // The node that carries the root motion: the highest one that travels with most of the model, or kNone.
  int carrier_ = kNone;
  // Whether that node is a body's hips, and not a root made for the purpose.
  bool carrier_sways_ = false;
};

}  // namespace kiln
