#pragma once

#include "render/painted/journey.h"

namespace kiln::painted {

// The traveller's card, cut from a painting of its poses side by side, all facing right.
class Figure {
 public:
  // The town's traveller must have a painting.
  explicit Figure(const Town& town);

  Piece At(const Stance& stance) const;
  // If so, the painting probably has another number of poses.
  bool CutsThroughPaint() const;
  bool HasEmptyPose() const;
  // How many figures of like size the painting has across and down, with clear lines between them.
  glm::ivec2 CountFigures() const;
  // The width of a pose's card over its height.
  double Aspect() const;

 private:
  // In the painting's columns.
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
