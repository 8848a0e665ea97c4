#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "formats/fbx/arrays.h"

namespace kiln::fbx {

// Returns how many of the file's units of time make a second.
double TicksPerSecond(const Document& document);

// One number over time, as an AnimationCurve gives it. Times are in seconds.
class KeyCurve {
 public:
  enum class Blend { kHold, kJump, kLinear, kCubic };

  struct Key {
    double time = 0;
    double value = 0;
    // How it goes on to the next key. kHold keeps this value until then; kJump takes the next one's at once.
    Blend blend = Blend::kLinear;
    // A cubic's left and right tangents, and how much of the span on that side each one reaches.
    std::array<double, 2> slopes{};
    std::array<double, 2> reaches{1.0 / 3, 1.0 / 3};
  };

  // A damaged curve has no keys, and is reported.
  KeyCurve(const Object& curve, Arrays& arrays);

  // Returns the keys in order of time.
  const std::vector<Key>& keys() const { return keys_; }
  bool Varies() const;
  // Returns whether it goes on changing before its first key or after its last.
  bool Extrapolates() const { return before_.kind != kConstant || after_.kind != kConstant; }

  // Returns the value at a time. The curve must have a key.
  double At(double time) const;

 private:
  // The letters are the format's own.
  static constexpr char kConstant = 'C';
  static constexpr char kKeepSlope = 'K';
  static constexpr char kRepeat = 'R';
  static constexpr char kMirror = 'M';
  static constexpr char kRepeatRelative = 'A';

  struct Extrapolation {
    char kind = kConstant;
    double repeats = INFINITY;
  };

  static Extrapolation ReadExtrapolation(const Record& record);
  double Interpolate(double time) const;
  double Extrapolate(double time, const Extrapolation& way) const;

  std::vector<Key> keys_;
  Extrapolation before_;
  Extrapolation after_;
};

}  // namespace kiln::fbx
