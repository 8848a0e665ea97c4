// Compares what two reels tell a viewer besides their pixels.
#pragma once

#include <optional>
#include <string>

#include "jobs/diff/reel.h"

namespace kiln::diff {

class PlaybackComparison {
 public:
  PlaybackComparison(const Reel& accepted, const Reel& captured) : a_(accepted), b_(captured) {}

  // Call it whenever both reels have moved to their next frame.
  void CompareFrame(int frame);

  // Once both have ended, gives the chief difference in words, or "".
  std::string Conclude() const;

 private:
  std::string DifferenceInLook() const;
  std::string DifferenceInPlays() const;
  std::string DifferenceInUndecoded() const;
  std::string DifferenceInTime(int frame) const;

  const Reel& a_;
  const Reel& b_;
  // The times of the frame before.
  FrameTime a_before_;
  FrameTime b_before_;
  // The first of each.
  std::string look_;
  std::string delay_;
  std::string gap_;
};

}  // namespace kiln::diff
