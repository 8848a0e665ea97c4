// Compares all that affects how two sequences play besides their pixels, such as timing and colour space.
#pragma once

#include <string>

#include "jobs/diff/frame_reader.h"

namespace kiln::diff {

class PlaybackComparison {
 public:
  PlaybackComparison(const FrameReader& accepted, const FrameReader& captured) : a_(accepted), b_(captured) {}

  // Call this whenever both readers have moved to their next frame.
  void CompareFrame(int frame);

  // Describes the chief difference, or returns "" if there is none. Call it once both readers have ended.
  std::string Conclude() const;

 private:
  std::string DifferenceInLook() const;
  std::string DifferenceInPlays() const;
  std::string DifferenceInUndecoded() const;
  std::string DifferenceInTime(int frame) const;

  const FrameReader& a_;
  const FrameReader& b_;
  // The times of the previous frame.
  FrameTime a_before_;
  FrameTime b_before_;
  // The first difference found of each kind, or "".
  std::string look_;
  std::string delay_;
  std::string gap_;
};

}  // namespace kiln::diff
