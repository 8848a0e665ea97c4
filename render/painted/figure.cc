#include "render/painted/figure.h"

#include <algorithm>

#include "render/painted/rig.h"

namespace kiln::painted {
namespace {

// Counts the runs of lines that have paint. A run with under half the paint of the fullest is taken for a
// staff or a shadow, and is not counted.
int CountRuns(const std::vector<int>& painted) {
  std::vector<int64_t> runs = {0};
  for (const int texels : painted) {
    if (texels == 0 && runs.back() > 0) runs.push_back(0);
    runs.back() += texels;
  }
  const int64_t fullest = std::ranges::max(runs);
  return static_cast<int>(std::ranges::count_if(runs, [&](int64_t run) { return 2 * run > fullest; }));
}

}  // namespace

Figure::Figure(const Town& town)
    : painting_(town.pictures[town.traveller.painting]), pitch_(town.rig.pitch), poses_(PaintedPoses()) {
  const int count = town.traveller.poses;
  // Trimming takes more from the first and last cells than lies between the others.
  const bool is_trimmed =
      std::ssize(poses_) == count && poses_[0].left < 4 && poses_.back().right > painting_->width - 4;
  if (is_trimmed) return;
  poses_.clear();
  const double cell = 1.0 * painting_->width / count;
  for (int i = 0; i < count; ++i) poses_.push_back({i * cell, (i + 1) * cell, (i + 0.5) * cell});
}

int Figure::PaintedIn(int column) const {
  int painted = 0;
  for (int y = 0; y < painting_->height; ++y)
    painted += painting_->at(column, y).a >= kLeastKeptAlpha ? 1 : 0;
  return painted;
}

bool Figure::CutsThroughPaint() const {
  return std::any_of(poses_.begin() + 1, poses_.end(), [&](const Pose& pose) {
    return PaintedIn(static_cast<int>(pose.left)) * 5 > painting_->height;
  });
}

bool Figure::HasEmptyPose() const {
  return std::ranges::any_of(poses_, [&](const Pose& pose) {
    const int end = std::min(static_cast<int>(pose.right), painting_->width);
    for (int x = std::max(static_cast<int>(pose.left), 0); x < end; ++x) {
      if (PaintedIn(x) > 0) return false;
    }
    return true;
  });
}

glm::ivec2 Figure::CountFigures() const {
  std::vector<int> columns(painting_->width);
  std::vector<int> rows(painting_->height);
  for (int y = 0; y < painting_->height; ++y) {
    for (int x = 0; x < painting_->width; ++x) {
      if (painting_->at(x, y).a < kLeastKeptAlpha) continue;
      ++columns[x];
      ++rows[y];
    }
  }
  return {CountRuns(columns), CountRuns(rows)};
}

double Figure::Aspect() const { return (poses_[0].right - poses_[0].left) / painting_->height; }

// Finds the runs of painted columns between clear ones. Each pose's middle is its centre of mass.
std::vector<Figure::Pose> Figure::PaintedPoses() const {
  std::vector<Pose> poses;
  double mass = 0;
  double moment = 0;
  for (int x = 0; x < painting_->width; ++x) {
    const int painted = PaintedIn(x);
    if (painted == 0) {
      mass = moment = 0;
      continue;
    }
    if (mass == 0) poses.push_back({x - 0.5});
    mass += painted;
    moment += painted * (x + 0.5);
    poses.back().right = x + 1.5;
    poses.back().middle = moment / mass;
  }
  return poses;
}

Piece Figure::At(const Stance& stance) const {
  const Pose& pose = poses_[stance.pose];
  const glm::dvec3 up(0, stance.height, 0);
  const glm::dvec3 column((stance.faces_left ? -1 : 1) * Measure(up, pitch_).y / painting_->height, 0, 0);
  const glm::dvec3 left = stance.feet + column * (pose.left - pose.middle);
  const glm::dvec3 right = stance.feet + column * (pose.right - pose.middle);
  Piece piece{"traveller", painting_};
  piece.AddQuad({left, right, right + up, left + up}, static_cast<float>(pose.left / painting_->width),
                static_cast<float>(pose.right / painting_->width));
  return piece;
}

}  // namespace kiln::painted
