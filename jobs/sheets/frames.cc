#include "jobs/sheets/frames.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "formats/limits.h"
#include "formats/picture/picture.h"

namespace kiln::sheets {
namespace {

// An error of half a frame at 60 Hz goes unseen. It lets a GIF's 3, 3 and 4 hundredths pass for 30 fps.
constexpr double kUnseenSeconds = 0.008;
constexpr int64_t kShortestExactMs = 20;

// Returns whether every frame ends within `slack` of one of `count` even steps.
bool Fits(const std::vector<double>& ends, int count, double slack) {
  const double step = ends.back() / count;
  return std::ranges::all_of(ends, [&](double end) { return std::abs(std::remainder(end, step)) <= slack; });
}

int CountFor(std::span<const double> seconds, const std::vector<double>& ends, double slack, int most) {
  int64_t common_ms = 0;
  for (const double each : seconds) common_ms = std::gcd(common_ms, std::llround(each * 1000));
  if (common_ms >= kShortestExactMs && ends.back() * 1000 / static_cast<double>(common_ms) < most + 0.5)
    return static_cast<int>(std::llround(ends.back() * 1000) / common_ms);
  auto count = static_cast<int>(seconds.size());
  while (count < most && (count + 1) / ends.back() <= limits::kFps && !Fits(ends, count, slack)) ++count;
  return count;
}

// How a sheet, which has one rate, shows frames that each last their own time.
struct Timing {
  double fps;
  // For each of the sheet's frames, the index of the source frame that it shows.
  std::vector<int> picks;
};

// Frames of equal length are each shown once, at `fps` if it is given. Uneven ones keep their total time, and
// are sampled at `fps`, or else at a rate that shows each frame and changes on time, so far as `most_frames`
// allows.
Timing TimingOf(std::span<const double> seconds, std::optional<double> fps, int most_frames) {
  std::vector<double> ends(seconds.size());
  std::partial_sum(seconds.begin(), seconds.end(), ends.begin());
  const double slack = std::min(kUnseenSeconds, std::ranges::min(seconds) / 4);
  auto count = static_cast<int>(seconds.size());
  const bool is_even = Fits(ends, count, slack);
  if (!is_even) {
    // One too many is enough for the caller to refuse.
    count = fps ? static_cast<int>(std::clamp(std::round(ends.back() * *fps), 1.0, most_frames + 1.0))
                : CountFor(seconds, ends, slack, most_frames);
  }
  Timing timing{fps.value_or(
      std::clamp<double>(Rounded(count / ends.back(), 4), limits::kLeastSheetFps, limits::kFps))};
  for (int i = 0; i < count; ++i)
    timing.picks.push_back(
        static_cast<int>(std::ranges::lower_bound(ends, (i + 0.5) * ends.back() / count) - ends.begin()));
  return timing;
}

}  // namespace

std::vector<TimedPicture> DecodeFrames(std::string_view bytes, const std::string& file, Problems& problems) {
  absl::StatusOr<std::vector<TimedPicture>> frames = DecodeAnimation(bytes);
  if (frames.ok()) return *std::move(frames);
  problems.Error(CodeOfPictureError(frames.status()), {file}, "the picture " + MessageOf(frames.status()));
  return {};
}

std::optional<Image> DecodeFramePicture(const std::optional<std::string>& bytes, const std::string& file,
                                        Problems& problems) {
  if (!bytes) return std::nullopt;
  if (IsAnimation(*bytes)) {
    std::vector<TimedPicture> frames = DecodeFrames(*bytes, file, problems);
    if (frames.size() > 1)
      problems.Error("bad-picture", {file},
                     "the picture is animated, and a still one is needed; export it again");
    return frames.size() == 1 ? std::optional(std::move(frames[0].picture)) : std::nullopt;
  }
  absl::StatusOr<Image> picture = DecodePicture(*bytes, file);
  if (picture.ok()) return *std::move(picture);
  problems.Error("bad-picture", {file}, "the picture " + MessageOf(picture.status()));
  return std::nullopt;
}

bool FitsSheet(const std::string& name, int64_t frames, glm::ivec2 size, const Place& place,
               Problems& problems) {
  Problems found;
  CheckOptions(name, {.frames = static_cast<int>(std::min<int64_t>(frames, INT32_MAX)), .size = size}, place,
               found);
  for (const Problem& problem : found.list()) problems.Add(problem);
  return !found.has_errors();
}

void SetTimedFrames(const std::string& name, const std::vector<Image>& frames,
                    std::span<const double> seconds, Flipbook& flipbook, Problems& problems) {
  const glm::ivec2 size(frames[0].width, frames[0].height);
  const auto most = std::min<int64_t>(
      {limits::kSheetFrames, limits::kPictureSide / size.x, limits::kPictureTexels / size.x / size.y});
  const Timing timing = TimingOf(seconds, flipbook.options.fps, static_cast<int>(most));
  if (!FitsSheet(name, std::ssize(timing.picks), size, flipbook.place, problems)) return;
  const size_t shown = std::set(timing.picks.begin(), timing.picks.end()).size();
  if (shown < frames.size() && !problems.has_errors()) {
    problems.Warning(
        "frames-dropped", flipbook.place,
        fmt::format("{}: {} of its {} frames are too brief to show at {} fps; lengthen them, or change fps",
                    name, frames.size() - shown, frames.size(), timing.fps));
  }
  flipbook.options.fps = timing.fps;
  flipbook.rows.resize(1);
  for (const int pick : timing.picks) flipbook.rows[0].push_back(frames[pick]);
}

}  // namespace kiln::sheets
