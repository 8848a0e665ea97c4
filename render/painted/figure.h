#pragma once

#include "render/painted/journey.h"

namespace kiln::painted {

// The traveller's card, cut from a painting of its poses side by side, all facing right.
class Figure {
 public:
  // The town's traveller must have a painting.
  explicit Figure(const Town& town);

  Piece At(const Stance& stance) const;
  // Returns whether a cut between poses crosses much paint, which suggests that the number of poses is wrong.
  bool CutsThroughPaint() const;
  bool HasEmptyPose() const;
  // Counts the figures of similar size across and down the painting, by the clear lines between them.
  glm::ivec2 CountFigures() const;
  // Returns the width of a pose's card divided by its height.
  double Aspect() const;

 private:
  // A pose's extent, in columns of the painting.
  struct Pose {
    double left;
    double right;
    double middle;
  };

  int PaintedIn(int column) const;
  std::vector<Pose> PaintedPoses() const;

  std::shared_ptr<const Image> painting_;
  double pitch_;
  std::vector<Pose> poses_;
};

}  // namespace kiln::painted
