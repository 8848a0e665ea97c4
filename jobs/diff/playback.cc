#include "jobs/diff/playback.h"

#include <fmt/core.h>

#include <cmath>

namespace kiln::diff {
namespace {

// This lets 29.97 frames a second pass for 30.
constexpr double kPaceTolerance = 0.02;
constexpr double kAspectTolerance = 0.001;
// WebM keeps time in milliseconds, and GIF in hundredths of a second.
constexpr double kVideoTickMs = 1;
constexpr double kGifTickMs = 10;

double UprightAspect(const Presentation& presentation) {
  return presentation.orientation.transposes ? 1 / presentation.pixel_aspect : presentation.pixel_aspect;
}

std::string DescribeStereo(const Presentation& presentation) {
  return presentation.stereo.empty() ? "none" : presentation.stereo;
}

std::string DescribePlays(int plays) { return plays == 0 ? "without end" : CountOf(plays, "time"); }

std::string Retimed(int frame, double accepted_ms, double captured_ms) {
  return fmt::format("frame {} stays for {:.0f} ms, and stayed for {:.0f}", frame, captured_ms, accepted_ms);
}

}  // namespace

void PlaybackComparison::CompareFrame(int frame) {
  const FrameTime& a = a_.time();
  const FrameTime& b = b_.time();
  if (look_.empty()) look_ = DifferenceInLook();
  if (look_.empty() && frame > 0) look_ = DifferenceInPlays();
  // A video's checksum is whole only at its end.
  if (look_.empty() && !a_.is_video() && !b_.is_video()) look_ = DifferenceInUndecoded();
  if (delay_.empty() && a.delay_ms > 0 && b.delay_ms > 0 && a.delay_ms != b.delay_ms)
    delay_ = Retimed(frame, a.delay_ms, b.delay_ms);
  if (gap_.empty()) gap_ = DifferenceInTime(frame);
  a_before_ = a;
  b_before_ = b;
}

std::string PlaybackComparison::DifferenceInLook() const {
  const Presentation& a = a_.presentation();
  const Presentation& b = b_.presentation();
  if (a.stereo != b.stereo)
    return fmt::format("its stereo 3D layout is {}, and was {}", DescribeStereo(b), DescribeStereo(a));
  if (std::abs(UprightAspect(b) / UprightAspect(a) - 1) > kAspectTolerance) {
    return fmt::format("its pixels are {:.4g} times as wide as they are high, and were {:.4g}",
                       UprightAspect(b), UprightAspect(a));
  }
  // Videos and pictures name one colour space in different ways.
  if (a.color_space == b.color_space || a_.is_video() != b_.is_video()) return "";
  const auto name = [](const std::string& space) { return space.empty() ? "the default" : space; };
  return fmt::format("its colour space is {}, and was {}", name(b.color_space), name(a.color_space));
}

std::string PlaybackComparison::DifferenceInPlays() const {
  const std::optional<int> a = a_.presentation().plays;
  const std::optional<int> b = b_.presentation().plays;
  return a && b && a != b ? fmt::format("it plays {}, and played {}", DescribePlays(*b), DescribePlays(*a))
                          : "";
}

std::string PlaybackComparison::DifferenceInUndecoded() const {
  if (a_.presentation().undecoded == b_.presentation().undecoded) return "";
  return "it differs in data that Kiln compares only by its bytes: HEVC's or AV1's alpha, another video or "
         "subtitle track, or an animated PNG's still picture or 16-bit frames";
}

// A video says when a frame starts, so how long one stayed is known only at the next.
std::string PlaybackComparison::DifferenceInTime(int frame) const {
  const std::optional<double> a_start = a_.time().start_ms;
  const std::optional<double> b_start = b_.time().start_ms;
  if (!a_start || !b_start || !a_before_.start_ms || !b_before_.start_ms) return "";
  const double a = *a_start - *a_before_.start_ms;
  const double b = *b_start - *b_before_.start_ms;
  const double tick = a_.is_video() && b_.is_video() ? kVideoTickMs : kGifTickMs;
  return std::abs(b - a) > tick + kPaceTolerance * std::abs(a) ? Retimed(frame - 1, a, b) : "";
}

std::string PlaybackComparison::Conclude() const {
  if (!look_.empty()) return look_;
  if (!delay_.empty()) return delay_;
  if (a_.fps() > 0 && b_.fps() > 0 && std::abs(b_.fps() / a_.fps() - 1) > kPaceTolerance)
    return fmt::format("it has {:.4g} frames a second, and had {:.4g}", b_.fps(), a_.fps());
  return gap_.empty() ? DifferenceInUndecoded() : gap_;
}

}  // namespace kiln::diff
