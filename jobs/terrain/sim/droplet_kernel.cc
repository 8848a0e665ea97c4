// Droplet erosion after Beyer, "Implementation of a method for hydraulic erosion" (2015).
//
// A batch of droplets moves in lock step: all read the ground, then all write it. The vector width is only
// the stride through a batch, and the arithmetic is all exactly rounded, so every instruction set gives one
// result.
#include "jobs/terrain/sim/droplet_kernel.h"

#include <array>
#include <cmath>
#include <cstring>

// Highway compiles this file once for each instruction set.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jobs/terrain/sim/droplet_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace kiln::terrain::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kBatch = 32;
constexpr hn::ScalableTag<float> kFloat;
constexpr hn::ScalableTag<int32_t> kInt;
constexpr int kLanes = hn::MaxLanes(kFloat);
using Floats = hn::Vec<decltype(kFloat)>;
using Ints = hn::Vec<decltype(kInt)>;

HWY_INLINE Floats All(float value) { return hn::Set(kFloat, value); }
HWY_INLINE Floats ToFloats(Ints value) { return hn::ConvertTo(kFloat, value); }

// Adding this to a value within 2^22 of 0 rounds it, and leaves the whole number in the float's low bits.
// That is several times quicker than Highway's conversions, which guard against overflow.
constexpr float kRounder = 0x1.8p23F;
HWY_INLINE Floats Rounded(Floats value) { return value + All(kRounder) - All(kRounder); }
HWY_INLINE Ints Nearest(Floats value) {
  return hn::BitCast(kInt, value + All(kRounder)) - hn::BitCast(kInt, All(kRounder));
}

// One value for each droplet of a batch.
template <typename Value>
struct alignas(64) Column : std::array<Value, kBatch> {
  HWY_INLINE auto Load(int first) const { return hn::Load(hn::ScalableTag<Value>(), this->data() + first); }
  HWY_INLINE void Store(int first, hn::Vec<hn::ScalableTag<Value>> values) {
    hn::Store(values, hn::ScalableTag<Value>(), this->data() + first);
  }
};

// The settings with heights in the ground's units, so that a step converts nothing.
struct Constants {
  Constants(const DropletPass& pass, const Ground& ground) {
    const DropletSettings& given = pass.settings;
    const double unit = ground.units_per_cell;
    keep_heading = given.inertia;
    turn_downhill = (1 - given.inertia) / unit;
    min_slope = given.min_slope * unit;
    per_erode_slope = 1 / std::max(given.min_erode_slope * unit, 1e-3);
    deposit_rate = given.deposit_rate;
    erode_rate = given.erode_rate;
    gravity = given.gravity / unit;
    max_change = given.max_change * unit;
    max_speed = given.max_speed;
    max_load = given.max_load * unit;
    phase_per_x = pass.strata.per_east * ground.cell_m;
    phase_per_y = pass.strata.per_south * ground.cell_m;
    phase_per_unit = pass.strata.per_height * ground.MetresPerUnit();
    // Whole periods are dropped, to keep a float's precision far from the map's corner.
    const glm::dvec2 origin = glm::dvec2(ground.corner - Ground::kMargin) * ground.cell_m;
    const double phase = pass.strata.per_height * ground.zero_m + pass.strata.per_east * origin.x +
                         pass.strata.per_south * origin.y;
    phase_at_zero = phase - std::floor(phase);
    contrast = pass.strata.contrast;
    per_softest = 1 / (1 + contrast);
    base_level = std::max(pass.sea_level, ground.lowest);
    sea_level = pass.sea_level;
    last_x = ground.width + 2 * Ground::kMargin - 2;
    last_y = ground.height + 2 * Ground::kMargin - 2;
  }

  float keep_heading, turn_downhill, min_slope, per_erode_slope, deposit_rate, erode_rate, gravity;
  float max_change, max_speed, max_load;
  float phase_per_x, phase_per_y, phase_per_unit, phase_at_zero, contrast, per_softest;
  // Nothing is cut from below this.
  float base_level;
  float sea_level;
  // A droplet beyond these, or before 1, has left the map.
  float last_x, last_y;
};

class Batch {
 public:
  Batch(const DropletPass& pass, Ground& ground, Grid<uint32_t>& flow)
      : pass_(pass),
        k_(pass, ground),
        units_(ground.units.cells.data()),
        flow_(flow.cells.data()),
        pitch_(ground.units.width) {}

  // Takes up to kBatch droplets through their lives.
  DropletTally Run(std::span<const float> x, std::span<const float> y) {
    DropletTally tally;
    Spawn(x, y);
    float water = 1;
    for (int age = 0, moving = 1; age < pass_.lifetime && moving > 0; ++age) {
      // Capacity tapers away over the second half of a life, or each droplet would end by dumping a mound.
      const float taper = std::min(2.0F * (pass_.lifetime - age) / pass_.lifetime, 1.0F);
      for (int i = 0; i < kBatch; i += kLanes) Move(i);
      ReadGround();
      for (int i = 0; i < kBatch; i += kLanes) MeasureSlope(i);
      moving = 0;
      for (int i = 0; i < kBatch; i += kLanes) moving += Exchange(i, water * taper * pass_.settings.capacity);
      WriteGround(std::lrint(water * kFlowPerDroplet));
      tally.steps += moving;
      water *= 1 - static_cast<float>(pass_.settings.evaporation);
    }
    for (int i = 0; i < kBatch; ++i) {
      if (gone_[i] != 0) {
        tally.lost += load_[i];
      } else {
        units_[std::lrint(y_[i]) * pitch_ + std::lrint(x_[i])] += load_[i];
      }
    }
    return tally;
  }

 private:
  void Spawn(std::span<const float> x, std::span<const float> y) {
    for (size_t i = 0; i < kBatch; ++i) {
      // Spare lanes idle where the first droplet starts.
      const bool used = i < x.size();
      x_[i] = x[used ? i : 0];
      y_[i] = y[used ? i : 0];
      alive_[i] = used ? -1 : 0;
    }
    heading_x_ = heading_y_ = height_rest_ = {};
    load_ = gone_ = height_ = {};
    speed_.fill(1);
    for (int i = 0; i < kBatch; i += kLanes) FindCorner(i);
    ReadGround();
    for (int i = 0; i < kBatch; i += kLanes) MeasureSlope(i);
  }

  // Turns the heading downhill, and moves one cell's width along it.
  HWY_INLINE void Move(int i) {
    const Floats x = x_.Load(i);
    const Floats y = y_.Load(i);
    cell_.Store(i, NearestCell(x, y));
    Floats dx = heading_x_.Load(i) * All(k_.keep_heading) - slope_x_.Load(i) * All(k_.turn_downhill);
    Floats dy = heading_y_.Load(i) * All(k_.keep_heading) - slope_y_.Load(i) * All(k_.turn_downhill);
    const Floats square = dx * dx + dy * dy;
    const Floats scale = All(1) / hn::Sqrt(hn::Max(square, All(1e-20F)));
    heading_x_.Store(i, dx = dx * scale);
    heading_y_.Store(i, dy = dy * scale);

    const auto alive = hn::And(IsAlive(i), hn::Gt(square, All(1e-20F)));
    const auto inside = hn::And(hn::Ge(hn::Min(x + dx, y + dy), All(1)),
                                hn::And(hn::Le(x + dx, All(k_.last_x)), hn::Le(y + dy, All(k_.last_y))));
    const auto moves = hn::And(alive, inside);
    gone_.Store(i, hn::Or(gone_.Load(i), AsInts(hn::AndNot(inside, alive))));
    alive_.Store(i, AsInts(moves));
    x_.Store(i, hn::IfThenElse(moves, x + dx, x));
    y_.Store(i, hn::IfThenElse(moves, y + dy, y));
    FindCorner(i);
  }

  HWY_INLINE Ints NearestCell(Floats x, Floats y) const {
    return hn::Mul(Nearest(y), hn::Set(kInt, pitch_)) + Nearest(x);
  }

  HWY_INLINE void FindCorner(int i) {
    const Floats west = Rounded(x_.Load(i) - All(0.5F));
    const Floats north = Rounded(y_.Load(i) - All(0.5F));
    corner_.Store(i, NearestCell(west, north));
    across_.Store(i, x_.Load(i) - west);
    down_.Store(i, y_.Load(i) - north);
  }

  // Two plain loads for each droplet beat the processor's gathers.
  HWY_INLINE void ReadGround() {
    const int32_t* above = units_;
    const int32_t* below = units_ + pitch_;
    for (size_t i = 0; i < kBatch; ++i) {
      const int32_t corner = corner_[i];
      std::memcpy(&above_[2 * i], above + corner, 2 * sizeof(int32_t));
      std::memcpy(&below_[2 * i], below + corner, 2 * sizeof(int32_t));
    }
  }

  // Takes the height, the slope and the drop since the last call from what was read. Heights are
  // subtracted as integers, since a float cannot hold them exactly.
  HWY_INLINE void MeasureSlope(int i) {
    Ints north_west, north_east, south_west, south_east;
    hn::LoadInterleaved2(kInt, &above_[2 * i], north_west, north_east);
    hn::LoadInterleaved2(kInt, &below_[2 * i], south_west, south_east);
    const Floats u = across_.Load(i);
    const Floats v = down_.Load(i);
    const Floats along_north = ToFloats(north_east - north_west);
    const Floats twist = ToFloats(south_east - south_west) - along_north;
    const Floats slope_y = ToFloats(south_west - north_west) + twist * u;
    const Floats rest = along_north * u + slope_y * v;
    const Floats drop = ToFloats(height_.Load(i) - north_west) + (height_rest_.Load(i) - rest);
    slope_x_.Store(i, along_north + twist * v);
    slope_y_.Store(i, slope_y);
    height_.Store(i, north_west);
    height_rest_.Store(i, rest);
    drop_.Store(i, drop);
  }

  // This is Strata::Softness for a vector of droplets.
  HWY_INLINE Floats Softness(int i, Floats height) const {
    const Floats phase = x_.Load(i) * All(k_.phase_per_x) + y_.Load(i) * All(k_.phase_per_y) +
                         height * All(k_.phase_per_unit) + All(k_.phase_at_zero);
    return All(1 + k_.contrast) - All(4 * k_.contrast) * hn::Abs(phase - Rounded(phase));
  }

  // Decides what each droplet cuts or lays down in the cell that it left. Returns how many moved.
  HWY_INLINE int Exchange(int i, float capacity) {
    const Floats zero = hn::Zero(kFloat);
    const Floats drop = drop_.Load(i);
    const Floats height = ToFloats(height_.Load(i)) + height_rest_.Load(i);
    const Floats load = ToFloats(load_.Load(i));
    const Floats speed = speed_.Load(i);
    const auto alive = IsAlive(i);
    const auto on_land = hn::Gt(height, All(k_.sea_level));

    const Floats holds = hn::Min(hn::Max(drop, All(k_.min_slope)) * speed * All(capacity), All(k_.max_load));
    const Floats room = hn::IfThenElseZero(on_land, holds) - load;
    const Floats steepness = hn::Min(drop * All(k_.per_erode_slope), All(1));
    // Hard rock is cut more slowly, and only by a droplet that is further from full.
    const Floats softness = Softness(i, height);
    const Floats appetite = hn::Max(room - holds * (All(1) - softness * All(k_.per_softest)), zero);
    Floats cut = appetite * (All(k_.erode_rate) * softness * (steepness * steepness));
    cut = hn::Min(hn::Min(cut, room), hn::Min(drop, height + drop - All(k_.base_level)));
    cut = hn::Max(hn::Min(cut, All(k_.max_change)), zero);
    // Going uphill, a droplet fills the hollow behind it.
    Floats fill = hn::IfThenElse(hn::Lt(drop, zero), zero - drop, (zero - room) * All(k_.deposit_rate));
    fill = hn::Max(hn::Min(fill, All(k_.max_change)), zero);

    const Ints share = Nearest(hn::IfThenElseZero(alive, cut * All(1.0F / 16)));
    const Ints laid = hn::Min(Nearest(hn::IfThenElseZero(alive, fill)), load_.Load(i));
    share_.Store(i, share);
    laid_.Store(i, laid);
    load_.Store(i, load_.Load(i) + hn::ShiftLeft<4>(share) - laid);
    const Floats energy = hn::Max(speed * speed + drop * All(k_.gravity), zero);
    speed_.Store(i, hn::Min(hn::Sqrt(energy), All(k_.max_speed)));
    // At sea, a droplet ends once it has little left to drop.
    alive_.Store(i, AsInts(hn::And(alive, hn::Or(on_land, hn::Gt(load, All(k_.min_slope * 0.1F))))));
    wet_.Store(i, AsInts(alive));
    return static_cast<int>(hn::CountTrue(kFloat, alive));
  }

  // Cuts through the 3x3 brush, whose weights are sixteenths, and lays sediment on the middle cell alone.
  HWY_INLINE void WriteGround(uint32_t water) {
    constexpr hn::CappedTag<int32_t, 4> kRow;
    alignas(16) static constexpr std::array<int32_t, 4> kBrush = {1, 2, 1, 0};
    alignas(16) static constexpr std::array<int32_t, 4> kMiddle = {0, -1, 0, 0};
    const ptrdiff_t pitch = pitch_;
    int32_t* const units = units_ - 1;
    uint32_t* const flow = flow_;
    for (size_t i = 0; i < kBatch; ++i) {
      const ptrdiff_t cell = cell_[i];
      for (size_t x = 0; x < kBrush.size(); x += hn::Lanes(kRow)) {
        int32_t* const row = units + cell + x;
        const auto cut = hn::Mul(hn::Set(kRow, share_[i]), hn::Load(kRow, &kBrush[x]));
        const auto laid = hn::And(hn::Set(kRow, laid_[i]), hn::Load(kRow, &kMiddle[x]));
        hn::StoreU(hn::LoadU(kRow, row - pitch) - cut, kRow, row - pitch);
        hn::StoreU(hn::LoadU(kRow, row) + (laid - cut - cut), kRow, row);
        hn::StoreU(hn::LoadU(kRow, row + pitch) - cut, kRow, row + pitch);
      }
      flow[cell] += water & wet_[i];
    }
  }

  HWY_INLINE hn::Mask<decltype(kFloat)> IsAlive(int i) const {
    return hn::RebindMask(kFloat, hn::MaskFromVec(alive_.Load(i)));
  }
  static HWY_INLINE Ints AsInts(hn::Mask<decltype(kFloat)> mask) {
    return hn::VecFromMask(kInt, hn::RebindMask(kInt, mask));
  }

  const DropletPass& pass_;
  const Constants k_;
  int32_t* units_;
  uint32_t* flow_;
  int pitch_;

  Column<float> x_, y_, heading_x_, heading_y_, speed_, slope_x_, slope_y_;
  // The height under a droplet is that of the corner to its north-west, plus a rest.
  Column<int32_t> corner_, height_;
  Column<float> height_rest_;
  // The droplet's offset from that corner, and the height that it lost in its last step.
  Column<float> across_, down_, drop_;
  Column<int32_t> load_;
  // Masks of the droplets that will move again, that moved in this step, and that have left the map.
  Column<int32_t> alive_, wet_, gone_;
  // This step's writes: the cell, a sixteenth of the cut, and the sediment.
  Column<int32_t> cell_, share_, laid_;
  // Pairs of heights, west then east, from the rows above and below each droplet.
  alignas(64) std::array<int32_t, size_t{2} * kBatch> above_, below_;
};

DropletTally RunBatches(const DropletPass& pass, std::span<const float> x, std::span<const float> y,
                        Ground& ground, Grid<uint32_t>& flow) {
  DropletTally tally;
  Batch batch(pass, ground, flow);
  for (size_t first = 0; first < x.size(); first += kBatch) {
    const size_t count = std::min<size_t>(kBatch, x.size() - first);
    tally += batch.Run(x.subspan(first, count), y.subspan(first, count));
  }
  return tally;
}

}  // namespace
}  // namespace kiln::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln::terrain {

HWY_EXPORT(RunBatches);

DropletTally RunDroplets(const DropletPass& pass, std::span<const float> x, std::span<const float> y,
                         Ground& ground, Grid<uint32_t>& flow) {
  return HWY_DYNAMIC_DISPATCH(RunBatches)(pass, x, y, ground, flow);
}

}  // namespace kiln::terrain
#endif
