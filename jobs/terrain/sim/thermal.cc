// Each cell gathers what it gives and gets. Both ends of a slide work out the same whole number, so mass is
// conserved exactly, and no two threads write to one cell.
#include "jobs/terrain/sim/thermal.h"

#include <array>
#include <utility>
#include <vector>

// Highway compiles this file once for each instruction set.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jobs/terrain/sim/thermal.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace kiln::terrain::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloat;
constexpr hn::ScalableTag<int32_t> kInt;
constexpr int kLanes = hn::MaxLanes(kFloat);

struct Neighbour {
  int dx;
  int dy;
};
constexpr std::array<Neighbour, 8> kNeighbours = {
    {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};

struct Repose {
  HWY_INLINE auto Towards(const Neighbour& neighbour) const {
    return hn::Set(kInt, neighbour.dx != 0 && neighbour.dy != 0 ? diagonal : straight);
  }

  // The largest steps to a neighbour that do not slide, in the ground's units.
  int32_t straight;
  int32_t diagonal;
  float share;
};

// Finds, for each cell of a row of `units`, the part of each excess that slides. It is 0 outside the map.
void FindRates(const Repose& repose, const Ground& ground, int row, std::vector<float>& rates) {
  const int end = Ground::kMargin + ground.width;
  const int pitch = ground.units.width;
  const bool inside = row >= Ground::kMargin && row < Ground::kMargin + ground.height;
  for (int x = Ground::kMargin; inside && x < end; x += kLanes) {
    const int32_t* here = &ground.units.at(x, row);
    const auto height = hn::LoadU(kInt, here);
    auto largest = hn::Zero(kFloat);
    auto total = hn::Zero(kFloat);
    for (const Neighbour& neighbour : kNeighbours) {
      const auto step = height - hn::LoadU(kInt, here + neighbour.dy * pitch + neighbour.dx);
      const auto excess =
          hn::ConvertTo(kFloat, hn::Max(step, repose.Towards(neighbour)) - repose.Towards(neighbour));
      largest = hn::Max(largest, excess);
      total = total + excess;
    }
    hn::StoreU(largest * hn::Set(kFloat, repose.share) / hn::Max(total, hn::Set(kFloat, 1)), kFloat,
               &rates[x]);
  }
  std::fill(rates.begin() + (inside ? end : 0), rates.end(), 0.0F);
}

// `rates` are those of the rows above, at and below `row`.
void Slide(const Repose& repose, const Ground& ground, int row,
           const std::array<std::vector<float>, 3>& rates, int32_t* result) {
  const int pitch = ground.units.width;
  const std::array<const float*, 3> rate_rows = {rates[0].data(), rates[1].data(), rates[2].data()};
  for (int x = Ground::kMargin; x < Ground::kMargin + ground.width; x += kLanes) {
    const int32_t* here = &ground.units.at(x, row);
    const auto height = hn::LoadU(kInt, here);
    const auto own_rate = hn::LoadU(kFloat, rate_rows[1] + x);
    auto settled = height;
    for (const Neighbour& neighbour : kNeighbours) {
      const auto step = height - hn::LoadU(kInt, here + neighbour.dy * pitch + neighbour.dx);
      const auto holds = repose.Towards(neighbour);
      // The excess is negative where the neighbour is higher.
      const auto excess = hn::ConvertTo(kFloat, step - hn::Min(hn::Max(step, hn::Neg(holds)), holds));
      const auto rate = hn::IfThenElse(hn::Gt(excess, hn::Zero(kFloat)), own_rate,
                                       hn::LoadU(kFloat, rate_rows[1 + neighbour.dy] + x + neighbour.dx));
      settled = settled - hn::ConvertTo(kInt, excess * rate);
    }
    hn::StoreU(settled, kInt, result + x);
  }
}

// Writes the map's rows from `begin` up to `end` into `next`.
void WeatherRows(const ThermalSettings& settings, const Ground& ground, int begin, int end,
                 Grid<int32_t>& next) {
  const double step = SlopeOf(settings.talus_deg) * ground.units_per_cell;
  const Repose repose{static_cast<int32_t>(step), static_cast<int32_t>(step * std::numbers::sqrt2),
                      static_cast<float>(settings.share)};
  std::array<std::vector<float>, 3> rates;
  rates.fill(std::vector<float>(ground.units.width));
  FindRates(repose, ground, Ground::kMargin + begin - 1, rates[1]);
  FindRates(repose, ground, Ground::kMargin + begin, rates[2]);
  for (int row = Ground::kMargin + begin; row < Ground::kMargin + end; ++row) {
    std::rotate(rates.begin(), rates.begin() + 1, rates.end());
    FindRates(repose, ground, row + 1, rates[2]);
    Slide(repose, ground, row, rates, &next.at(0, row));
  }
}

}  // namespace
}  // namespace kiln::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln::terrain {
namespace {

HWY_EXPORT(WeatherRows);

// Rings the map with cells too high for anything to slide onto.
void BuildWall(Ground& ground) {
  constexpr int32_t kWall = 4 * Ground::kReach;
  for (int x = -1; x <= ground.width; ++x) ground.at(x, -1) = ground.at(x, ground.height) = kWall;
  for (int y = 0; y < ground.height; ++y) ground.at(-1, y) = ground.at(ground.width, y) = kWall;
}

}  // namespace

absl::Status Weather(const ThermalSettings& settings, Ground& ground, const ProgressCallback& on_progress) {
  constexpr int kRowsPerBand = 32;
  if (settings.passes == 0) return absl::OkStatus();
  Grid<int32_t> next = Blank<int32_t>(ground.units.width, ground.units.height);
  for (int pass = 1; pass <= settings.passes; ++pass) {
    ThermalSettings eased = settings;
    if (pass > settings.passes - settings.passes / 4) eased.share /= 2;
    BuildWall(ground);
    ParallelRuns(ground.height, kRowsPerBand, [&](int begin, int end) {
      HWY_DYNAMIC_DISPATCH(WeatherRows)(eased, ground, begin, end, next);
    });
    std::swap(ground.units, next);
    KILN_RETURN_IF_ERROR(on_progress(static_cast<double>(pass) / settings.passes));
  }
  return absl::OkStatus();
}

}  // namespace kiln::terrain
#endif
