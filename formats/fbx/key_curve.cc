#include "formats/fbx/key_curve.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace kiln::fbx {
namespace {

using Key = KeyCurve::Key;
using Blend = KeyCurve::Blend;
constexpr int kLeft = 0;
constexpr int kRight = 1;

// The bits of a curve's KeyAttrFlags say how a key goes on to the next and how its tangents are chosen.
enum KeyFlag : uint32_t {
  kConstantKey = 0x2,
  kCubicKey = 0x8,
  kConstantNext = 0x100,
  kTcbTangents = 0x200,
  kUserTangents = 0x400,
  kFlatBesideEquals = 0x1000,
  kTimeIndependent = 0x2000,
  kNeverOvershoots = 0x4000,
  kWeightedRight = 0x1000000,
  kWeightedNextLeft = 0x2000000,
};

// What a run of keys shares. The numbers are the right slope, the next key's left slope, and two weights
// packed into one; or for TCB tangents, the tension, continuity and bias.
struct KeyStyle {
  uint32_t flags;
  std::array<float, 3> numbers;
};

// Returns a style for each key, or none if the arrays disagree.
std::vector<KeyStyle> ReadStyles(const Object& curve, size_t key_count, Arrays& arrays) {
  const std::vector<int32_t> flags = arrays.Read<int32_t>(curve["KeyAttrFlags"]);
  const std::vector<int32_t> runs = arrays.Read<int32_t>(curve["KeyAttrRefCount"]);
  std::vector<float> numbers;
  if (const Tree& tree = arrays.document().tree(); tree.binary || tree.version < 7200) {
    numbers = arrays.Read<float>(curve["KeyAttrDataFloat"]);
  } else {
    // Text has the floats' bits, as integers.
    for (const int32_t bits : arrays.Read<int32_t>(curve["KeyAttrDataFloat"]))
      numbers.push_back(std::bit_cast<float>(bits));
  }
  if (flags.empty()) return std::vector(key_count, KeyStyle{});
  if (runs.size() != flags.size() || numbers.size() != 4 * flags.size()) return {};
  std::vector<KeyStyle> styles;
  for (size_t i = 0; i < runs.size(); ++i) {
    styles.insert(
        styles.end(), std::min<size_t>(std::max(runs[i], 0), key_count - styles.size()),
        {static_cast<uint32_t>(flags[i]), {numbers[4 * i], numbers[4 * i + 1], numbers[4 * i + 2]}});
  }
  return styles;
}

Blend BlendOf(uint32_t flags) {
  if ((flags & kConstantKey) != 0) return (flags & kConstantNext) != 0 ? Blend::kJump : Blend::kHold;
  return (flags & kCubicKey) != 0 ? Blend::kCubic : Blend::kLinear;
}

// The straight line from a key to one of its neighbours. Its `seconds` are 0 if there is none.
struct Chord {
  Chord(const Key& from, const Key& to)
      : seconds(to.time - from.time), slope(seconds > 0 ? (to.value - from.value) / seconds : 0) {}

  double seconds;
  double slope;
};

// Kochanek and Bartels, "Interpolating Splines with Local Tension, Continuity, and Bias Control".
std::array<double, 2> TcbSlopes(const Chord& left, const Chord& right, const KeyStyle& style) {
  const auto [tension, continuity, bias] = style.numbers;
  const double scale = (1.0 - tension) / (left.seconds > 0 && right.seconds > 0 ? 2 : 1);
  const double from_left = scale * (1 + bias) * left.slope;
  const double from_right = scale * (1 - bias) * right.slope;
  return {from_left * (1 - continuity) + from_right * (1 + continuity),
          from_left * (1 + continuity) + from_right * (1 - continuity)};
}

// Past a lean of 5, MotionBuilder steepens a tangent whatever the chords are.
double ExtraSlope(double lean, double direction) {
  const double excess = std::max(std::abs(lean) - 5, 0.0);
  return std::copysign(40 * excess * excess, std::abs(direction) > 1e-5 ? direction : lean);
}

// Returns the slope that Autodesk's programs give a key. `lean` pulls it to the left chord (-1) or right (1).
double AutomaticSlope(const Chord& left, const Chord& right, const Key& key, uint32_t flags, double lean) {
  const bool beside_equal = (left.seconds > 0 && left.slope == 0) || (right.seconds > 0 && right.slope == 0);
  const bool leans = (flags & kTimeIndependent) == 0;
  if ((flags & kFlatBesideEquals) != 0 && beside_equal) return 0;
  if (left.seconds <= 0 || right.seconds <= 0) {
    return (flags & kNeverOvershoots) != 0 ? 0 : left.slope + right.slope + (leans ? ExtraSlope(lean, 0) : 0);
  }
  double slope = (left.slope * left.seconds + right.slope * right.seconds) / (left.seconds + right.seconds);
  if (leans) {
    const double mean = std::midpoint(left.slope, right.slope);
    const double pull = (lean > 0 ? right.slope : left.slope) - mean;
    slope = mean + pull * std::abs(lean) + ExtraSlope(lean, pull);
  }
  if ((flags & kNeverOvershoots) == 0) return slope;
  const double sign = slope < 0 ? -1 : 1;
  const double steepest =
      std::min(sign * left.slope / key.reaches[kLeft], sign * right.slope / key.reaches[kRight]);
  return sign * std::min(sign * slope, steepest > 0 ? steepest : 0);
}

// A key's style also gives the left tangent of the next key, which that key's own style may then replace.
void ApplyStyle(const KeyStyle& style, const Key& previous, Key& key, Key& next) {
  const Chord left(previous, key);
  const Chord right(key, next);
  key.blend = BlendOf(style.flags);
  if (key.blend != Blend::kCubic) {
    key.slopes[kRight] = next.slopes[kLeft] = key.blend == Blend::kLinear ? right.slope : 0;
    return;
  }
  constexpr double kWeightUnit = 1e-4;
  const auto weights = std::bit_cast<uint32_t>(style.numbers[2]);
  if ((style.flags & kWeightedRight) != 0)
    key.reaches[kRight] = std::min((weights & 0xFFFF) * kWeightUnit, 1.0);
  if ((style.flags & kTcbTangents) != 0) {
    key.slopes = TcbSlopes(left, right, style);
    return;
  }
  if ((style.flags & kWeightedNextLeft) != 0)
    next.reaches[kLeft] = std::min((weights >> 16) * kWeightUnit, 1.0);
  next.slopes[kLeft] = style.numbers[1];
  key.slopes[kRight] = style.numbers[0];
  if ((style.flags & kUserTangents) != 0) return;
  // An automatic key stores its lean where its slopes would be, in percent.
  key.slopes = {AutomaticSlope(left, right, key, style.flags, -key.slopes[kLeft] / 100),
                AutomaticSlope(left, right, key, style.flags, key.slopes[kRight] / 100)};
}

double CubicBezier(double a, double b, double c, double d, double t) {
  const double u = 1 - t;
  return u * u * (u * a + 3 * t * b) + t * t * (3 * u * c + t * d);
}

double CubicBetween(const Key& from, const Key& to, double share) {
  const double first_reach = from.reaches[kRight];
  const double second_reach = to.reaches[kLeft];
  // Weighted tangents bend time too, so bisection finds the place along the curve.
  double t = share;
  if (first_reach != Key().reaches[kRight] || second_reach != Key().reaches[kLeft]) {
    t = 0.5;
    for (int halvings = 2; halvings < 32; ++halvings) {
      t += std::ldexp(CubicBezier(0, first_reach, 1 - second_reach, 1, t) < share ? 1 : -1, -halvings);
    }
  }
  const double seconds = to.time - from.time;
  return CubicBezier(from.value, from.value + from.slopes[kRight] * first_reach * seconds,
                     to.value - to.slopes[kLeft] * second_reach * seconds, to.value, t);
}

}  // namespace

double TicksPerSecond(const Document& document) {
  constexpr double kOldTicks = 46'186'158'000;
  constexpr double kNewTicks = 141'120'000;
  // Since FBX 2019.5, a file may choose the new unit, by any TCDefinition but this.
  constexpr int64_t kOldDefinition = 127;
  const Record& header = document.tree().root["FBXHeaderExtension"];
  const Record& definition = header["OtherFlags"]["TCDefinition"];
  const bool chooses = definition && header["FBXHeaderVersion"].Integer() >= 1004;
  const bool is_old = chooses ? definition.Integer() == kOldDefinition : document.tree().version < 8000;
  return is_old ? kOldTicks : kNewTicks;
}

KeyCurve::KeyCurve(const Object& curve, Arrays& arrays)
    : before_(ReadExtrapolation(curve["Pre-Extrapolation"])),
      after_(ReadExtrapolation(curve["Post-Extrapolation"])) {
  const std::vector<int64_t> ticks = arrays.Read<int64_t>(curve["KeyTime"]);
  const std::vector<float> values = arrays.Read<float>(curve["KeyValueFloat"]);
  if (!arrays.budget().AddBytes(std::ssize(ticks) * int64_t{sizeof(Key)})) return;
  const std::vector<KeyStyle> styles = ReadStyles(curve, ticks.size(), arrays);
  if (values.size() != ticks.size() || styles.size() != ticks.size() || !std::ranges::is_sorted(ticks)) {
    arrays.document().Fail(*curve.record, "a curve's times are out of order, or do not match its values");
    return;
  }
  const double ticks_per_second = TicksPerSecond(arrays.document());
  keys_.reserve(ticks.size());
  for (size_t i = 0; i < ticks.size(); ++i)
    keys_.push_back({static_cast<double>(ticks[i]) / ticks_per_second, values[i]});
  for (size_t i = 0; i < keys_.size(); ++i) {
    Key beyond_the_end = keys_[i];
    ApplyStyle(styles[i], keys_[i > 0 ? i - 1 : i], keys_[i],
               i + 1 < keys_.size() ? keys_[i + 1] : beyond_the_end);
  }
}

bool KeyCurve::Varies() const {
  const auto changes = [](const Key& from, const Key& to) {
    return from.value != to.value ||
           (from.blend == Blend::kCubic && (from.slopes[kRight] != 0 || to.slopes[kLeft] != 0));
  };
  return std::ranges::adjacent_find(keys_, changes) != keys_.end();
}

double KeyCurve::At(double time) const {
  if (time < keys_.front().time) return Extrapolate(time, before_);
  return time > keys_.back().time ? Extrapolate(time, after_) : Interpolate(time);
}

KeyCurve::Extrapolation KeyCurve::ReadExtrapolation(const Record& record) {
  const Record& type = record["Type"];
  const char kind = type.Text().empty() ? static_cast<char>(type.Integer()) : type.Text().front();
  const double repeats = record["Repetition"].Number(0, -1);
  const bool repeating = (kind == kRepeat || kind == kMirror || kind == kRepeatRelative) && repeats != 0;
  return repeating || kind == kKeepSlope ? Extrapolation{kind, repeats > 0 ? repeats : INFINITY}
                                         : Extrapolation();
}

double KeyCurve::Interpolate(double time) const {
  const auto next = std::ranges::upper_bound(keys_, time, {}, &Key::time);
  if (next == keys_.begin()) return next->value;
  const Key& from = next[-1];
  if (next == keys_.end() || time == from.time || from.blend == Blend::kHold) return from.value;
  if (from.blend == Blend::kJump) return next->value;
  const double share = (time - from.time) / (next->time - from.time);
  return from.blend == Blend::kCubic ? CubicBetween(from, *next, share)
                                     : std::lerp(from.value, next->value, share);
}

double KeyCurve::Extrapolate(double time, const Extrapolation& way) const {
  const Key& first = keys_.front();
  const Key& last = keys_.back();
  const bool before = time < first.time;
  const Key& end = before ? first : last;
  const double period = last.time - first.time;
  if (way.kind == kConstant || period <= 0) return end.value;
  if (way.kind == kKeepSlope) return end.value + end.slopes[before ? kRight : kLeft] * (time - end.time);
  // The keys themselves are cycle 0.
  const double cycles = std::clamp((time - first.time) / period, -way.repeats, 1 + way.repeats);
  const double cycle = std::min(std::floor(cycles), way.repeats);
  const bool backwards = way.kind == kMirror && std::fmod(cycle, 2) != 0;
  const double value = Interpolate(first.time + period * (backwards ? 1 - (cycles - cycle) : cycles - cycle));
  return way.kind == kRepeatRelative ? value + cycle * (last.value - first.value) : value;
}

}  // namespace kiln::fbx
