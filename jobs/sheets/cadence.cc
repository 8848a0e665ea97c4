#include "jobs/sheets/cadence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "formats/limits.h"

namespace kiln::sheets {
namespace {

// Half a frame of a 60 Hz screen. It lets a GIF's 3, 3 and 4 hundredths pass for 30 a second.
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

}  // namespace

Cadence CadenceOf(std::span<const double> seconds, std::optional<double> fps, int most_frames) {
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
  Cadence cadence{fps.value_or(
      std::clamp<double>(Rounded(count / ends.back(), 4), limits::kLeastSheetFps, limits::kFps))};
  for (int i = 0; i < count; ++i)
    cadence.picks.push_back(
        static_cast<int>(std::ranges::lower_bound(ends, (i + 0.5) * ends.back() / count) - ends.begin()));
  return cadence;
}

}  // namespace kiln::sheets
