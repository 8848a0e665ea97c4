// Fits a line of steps through some of a block's texels, with one block in each SIMD lane. A line starts
// along the texels' principal axis, and is then refined by least squares. Only exactly rounded operations are
// used, and no lane looks at another, so every instruction set gives the same blocks.

// Highway includes this once for each instruction set.
#if defined(KILN_BLOCK_LINE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_BLOCK_LINE_INL_H
#undef KILN_BLOCK_LINE_INL_H
#else
#define KILN_BLOCK_LINE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <span>

#include "image/bc7_block.h"

HWY_BEFORE_NAMESPACE();
namespace kiln::bc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloat;
constexpr hn::ScalableTag<int32_t> kInt;
constexpr size_t kLanes = hn::MaxLanes(kFloat);
constexpr int kFitPasses = 2;
constexpr float kNever = 1e30F;

using Vector = hn::Vec<hn::ScalableTag<float>>;
using Lanes = std::array<float, kLanes>;
using Color = std::array<Vector, 4>;
using PerTexel = std::array<Vector, kBlockTexels>;
using Texels = std::array<Color, kBlockTexels>;
using Ends = std::array<Color, 2>;

HWY_INLINE Vector All(float value) { return hn::Set(kFloat, value); }
HWY_INLINE Vector Clamp(Vector value, Vector high) { return hn::Min(hn::Max(value, All(0)), high); }
HWY_INLINE Vector Down(Vector value) { return hn::Floor(value); }
HWY_INLINE Vector Nearest(Vector value) { return Down(value + All(0.5F)); }

HWY_INLINE bool IsNone(Vector flags) { return hn::AllTrue(kFloat, flags == All(0)); }

HWY_INLINE Lanes LanesOf(Vector vector) {
  Lanes lanes;
  hn::StoreU(vector, kFloat, lanes.data());
  return lanes;
}

// The last block fills any spare lanes.
inline Texels Load(std::span<const BlockTexels> blocks) {
  Texels texels;
  for (int i = 0; i < kBlockTexels; ++i) {
    std::array<int32_t, kLanes> words;
    for (size_t lane = 0; lane < kLanes; ++lane)
      words[lane] = std::bit_cast<int32_t>(blocks[std::min(lane, blocks.size() - 1)][i]);
    auto levels = hn::LoadU(kInt, words.data());
    for (int channel = 0; channel < 4; ++channel, levels = hn::ShiftRight<8>(levels))
      texels[i][channel] = hn::ConvertTo(kFloat, levels & hn::Set(kInt, 255));
  }
  return texels;
}

// Sums over some texels: of each of N channels, and of each product of two.
template <int N>
struct Moments {
  static constexpr int kSums = N + N * (N + 1) / 2;

  Vector count;
  std::array<Vector, kSums> sums;
};

// Adds a texel if `member` is 1, and not if it is 0.
template <int N>
HWY_INLINE void AddTexel(const Vector* color, Vector member, Moments<N>& moments) {
  moments.count = moments.count + member;
  for (int a = 0, next = N; a < N; ++a) {
    const Vector level = color[a] * member;
    moments.sums[a] = moments.sums[a] + level;
    for (int b = 0; b <= a; ++b, ++next) moments.sums[next] = moments.sums[next] + level * color[b];
  }
}

template <int N>
HWY_INLINE void Add(const Moments<N>& more, Vector weight, Moments<N>& total) {
  for (int i = 0; i < Moments<N>::kSums; ++i) total.sums[i] = total.sums[i] + weight * more.sums[i];
  total.count = total.count + weight * more.count;
}

// The texels' covariances, times their count.
template <int N>
using Scatter = std::array<Color, N>;

template <int N>
HWY_INLINE Scatter<N> ScatterOf(const Moments<N>& moments, Vector per_texel) {
  Scatter<N> scatter;
  for (int a = 0, next = N; a < N; ++a) {
    const Vector mean = moments.sums[a] * per_texel;
    for (int b = 0; b <= a; ++b)
      scatter[a][b] = scatter[b][a] = moments.sums[next++] - mean * moments.sums[b];
  }
  return scatter;
}

// Finds the axis by power iteration, starting from the channel that varies most.
template <int N>
HWY_INLINE Color PrincipalAxis(const Scatter<N>& scatter) {
  Color start{};
  Vector widest = All(-1);
  for (int a = 0; a < N; ++a) {
    for (int b = 0; b < N; ++b) start[b] = hn::IfThenElse(scatter[a][a] > widest, scatter[a][b], start[b]);
    widest = hn::Max(widest, scatter[a][a]);
  }
  Color axis{};
  Vector square = All(1e-12F);
  for (int a = 0; a < N; ++a) {
    for (int b = 0; b < N; ++b) axis[a] = axis[a] + scatter[a][b] * start[b];
    square = square + axis[a] * axis[a];
  }
  const Vector shrink = All(1) / hn::Sqrt(square);
  for (int a = 0; a < N; ++a) axis[a] = axis[a] * shrink;
  return axis;
}

// A LineFormat whose precision differs from lane to lane.
struct LaneFormat {
  explicit LaneFormat(const LineFormat& format)
      : first_channel(format.first_channel),
        channels(format.channels),
        has_parity(format.parity != Parity::kNone),
        shares_parity(All(format.parity == Parity::kShared ? 1 : 0)),
        last_code(All(static_cast<float>((1 << format.end_bits) - 1))),
        last_step(All(static_cast<float>((1 << format.step_bits) - 1))) {}

  int first_channel;
  int channels;
  bool has_parity;
  Vector shares_parity;
  Vector last_code;
  Vector last_step;
};

struct Line {
  Ends codes;
  PerTexel steps;
  Vector error;
};

// Copies the codes and steps of some lanes.
HWY_INLINE void Keep(hn::Mask<hn::ScalableTag<float>> lanes, const Line& line, Line& kept) {
  for (int end = 0; end < 2; ++end) {
    for (int c = 0; c < 4; ++c)
      kept.codes[end][c] = hn::IfThenElse(lanes, line.codes[end][c], kept.codes[end][c]);
  }
  for (int i = 0; i < kBlockTexels; ++i) kept.steps[i] = hn::IfThenElse(lanes, line.steps[i], kept.steps[i]);
}

// Fits a line through N channels of the texels whose `member` is 1.
template <int N>
class Fitter {
 public:
  Fitter(const Texels& texels, const PerTexel& member, const LaneFormat& format, Vector opaque)
      : texels_(texels), member_(member), format_(format), opaque_(opaque) {
    for (int i = 0; i < kBlockTexels; ++i) AddTexel(ColorOf(i), member_[i], moments_);
  }

  Line Fit() const {
    Ends ends = AlongAxis();
    Line best{.error = All(kNever)};
    for (int pass = 0; pass < kFitPasses; ++pass) {
      Line line;
      line.codes = {};
      Ends colors;
      Quantize(ends, line.codes, colors);
      line.error = ChooseSteps(colors, line.steps);
      Keep(line.error < best.error, line, best);
      best.error = hn::Min(best.error, line.error);
      if (pass + 1 < kFitPasses) Refit(line.steps, ends);
    }
    return best;
  }

 private:
  const Vector* ColorOf(int texel) const { return &texels_[texel][format_.first_channel]; }

  Ends AlongAxis() const {
    const Color direction = PrincipalAxis<N>(ScatterOf(moments_, All(1) / moments_.count));
    Color mean;
    for (int c = 0; c < N; ++c) mean[c] = moments_.sums[c] / moments_.count;
    Vector low = All(0);
    Vector high = All(0);
    for (int i = 0; i < kBlockTexels; ++i) {
      Vector along = All(0);
      for (int c = 0; c < N; ++c) along = along + (ColorOf(i)[c] - mean[c]) * direction[c];
      low = hn::Min(low, along * member_[i]);
      high = hn::Max(high, along * member_[i]);
    }
    Ends ends;
    for (int c = 0; c < N; ++c) {
      ends[0][c] = mean[c] + low * direction[c];
      ends[1][c] = mean[c] + high * direction[c];
    }
    return ends;
  }

  // Picks the nearest codes whose lowest bit is `parity`, or any if that is negative. Returns their error.
  Vector QuantizeEnd(const Color& wanted, int parity, Color& codes, Color& color) const {
    const Vector last = format_.last_code;
    // A code's top bits are repeated below it.
    const Vector step = All(256) / (last + All(1));
    const Vector widen = step + step * step * All(1.0F / 256);
    Vector error = parity == 0 && N == 4 ? opaque_ * All(kNever) : All(0);
    for (int c = 0; c < N; ++c) {
      const Vector exact = Clamp(wanted[c], All(255)) * (last * All(1.0F / 255));
      const Vector odd = All(static_cast<float>(parity));
      codes[c] = parity < 0
                     ? Nearest(exact)
                     : Nearest(Clamp((exact - odd) * All(0.5F), (last - All(1)) * All(0.5F))) * All(2) + odd;
      color[c] = Down(codes[c] * widen);
      error = error + (color[c] - wanted[c]) * (color[c] - wanted[c]);
    }
    return error;
  }

  void Quantize(const Ends& wanted, Ends& codes, Ends& colors) const {
    if (!format_.has_parity) {
      for (int end = 0; end < 2; ++end) QuantizeEnd(wanted[end], -1, codes[end], colors[end]);
      return;
    }
    Ends odd_codes;
    Ends odd_colors;
    std::array<Vector, 2> gain;
    for (int end = 0; end < 2; ++end) {
      gain[end] = QuantizeEnd(wanted[end], 0, codes[end], colors[end]) -
                  QuantizeEnd(wanted[end], 1, odd_codes[end], odd_colors[end]);
    }
    for (int end = 0; end < 2; ++end) {
      const auto odd = gain[end] + format_.shares_parity * gain[1 - end] > All(0);
      for (int c = 0; c < N; ++c) {
        codes[end][c] = hn::IfThenElse(odd, odd_codes[end][c], codes[end][c]);
        colors[end][c] = hn::IfThenElse(odd, odd_colors[end][c], colors[end][c]);
      }
    }
  }

  // Returns the error of what a decoder would give.
  Vector ChooseSteps(const Ends& colors, PerTexel& steps) const {
    Color span;
    Vector square = All(1e-6F);
    for (int c = 0; c < N; ++c) {
      span[c] = colors[1][c] - colors[0][c];
      square = square + span[c] * span[c];
    }
    // Each half is for rounding.
    const Vector to_weight = All(64) / format_.last_step;
    const Vector to_step = format_.last_step / square;
    Vector first_step = All(0.5F);
    Color per_level;
    Color per_weight;
    Color start;
    for (int c = 0; c < N; ++c) {
      per_level[c] = span[c] * to_step;
      first_step = first_step - colors[0][c] * per_level[c];
      per_weight[c] = span[c] * All(1.0F / 64);
      start[c] = colors[0][c] + All(0.5F);
    }
    Vector error = All(0);
    for (int i = 0; i < kBlockTexels; ++i) {
      Vector along = first_step;
      for (int c = 0; c < N; ++c) along = along + ColorOf(i)[c] * per_level[c];
      steps[i] = Down(Clamp(along, format_.last_step));
    }
    for (int i = 0; i < kBlockTexels; ++i) {
      const Vector weight = Nearest(steps[i] * to_weight);
      Vector own = All(0);
      for (int c = 0; c < N; ++c) {
        const Vector miss = Down(start[c] + per_weight[c] * weight) - ColorOf(i)[c];
        own = own + miss * miss;
      }
      error = error + own * member_[i];
    }
    return error;
  }

  // Moves the ends to fit those steps by least squares. If all texels took one step, the ends stay.
  void Refit(const PerTexel& steps, Ends& ends) const {
    const Vector count = moments_.count;
    Vector sum = All(0);
    Vector squares = All(0);
    const auto& plain = moments_.sums;
    Color weighted{};
    for (int i = 0; i < kBlockTexels; ++i) {
      const Vector step = steps[i] * member_[i];
      sum = sum + step;
      squares = squares + step * step;
      for (int c = 0; c < N; ++c) weighted[c] = weighted[c] + step * ColorOf(i)[c];
    }
    const Vector determinant = count * squares - sum * sum;
    for (int c = 0; c < N; ++c) {
      const Vector slope = (count * weighted[c] - sum * plain[c]) / hn::Max(determinant, All(1));
      const Vector start = (plain[c] - slope * sum) / count;
      ends[0][c] = hn::IfThenElse(determinant > All(0), start, ends[0][c]);
      ends[1][c] = hn::IfThenElse(determinant > All(0), start + slope * format_.last_step, ends[1][c]);
    }
  }

  const Texels& texels_;
  const PerTexel& member_;
  const LaneFormat& format_;
  Vector opaque_;
  Moments<N> moments_{};
};

// `opaque` is 1 in the lanes whose alpha must stay 255.
HWY_NOINLINE inline Line FitLine(const Texels& texels, const PerTexel& member, const LaneFormat& format,
                                 Vector opaque) {
  if (format.channels == 0) return Line{.error = All(0)};
  if (format.channels == 1) return Fitter<1>(texels, member, format, opaque).Fit();
  return format.channels == 3 ? Fitter<3>(texels, member, format, opaque).Fit()
                              : Fitter<4>(texels, member, format, opaque).Fit();
}

// Stores each of the first lanes in `line_of(lane)`, with the ends from channel 0 on.
template <typename LineOf>
HWY_INLINE void Unload(const Line& line, size_t lanes, const LineOf& line_of) {
  // Four bytes are packed into each lane, and stored at once.
  const auto words_of = [](const Vector* values) {
    auto word = hn::ConvertTo(kInt, values[3]);
    for (int i = 2; i >= 0; --i) word = hn::ShiftLeft<8>(word) | hn::ConvertTo(kInt, values[i]);
    std::array<int32_t, kLanes> words;
    hn::StoreU(word, kInt, words.data());
    return words;
  };
  const std::array parts = {words_of(line.codes[0].data()), words_of(line.codes[1].data()),
                            words_of(&line.steps[0]),       words_of(&line.steps[4]),
                            words_of(&line.steps[8]),       words_of(&line.steps[12])};
  for (size_t lane = 0; lane < lanes; ++lane) {
    std::array<int32_t, parts.size()> words;
    for (size_t i = 0; i < parts.size(); ++i) words[i] = parts[i][lane];
    line_of(lane) = std::bit_cast<BlockLine>(words);
  }
}

}  // namespace kiln::bc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
