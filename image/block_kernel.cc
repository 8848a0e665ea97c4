// A line starts along the texels' principal axis, and is then refined by least squares. Only exactly rounded
// operations are used, and no lane looks at another, so every instruction set gives the same blocks.
#include "image/block_kernel.h"

#include <algorithm>
#include <utility>

// Highway compiles this file once for each instruction set.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/block_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloat;
constexpr hn::ScalableTag<int32_t> kInt;
constexpr size_t kLanes = hn::MaxLanes(kFloat);
constexpr int kFitPasses = 3;
constexpr float kNever = 1e30F;

using Vector = hn::Vec<hn::ScalableTag<float>>;
using Lanes = std::array<float, kLanes>;
using Color = std::array<Vector, 4>;
using PerTexel = std::array<Vector, kBlockTexels>;
using Texels = std::array<Color, kBlockTexels>;
using Ends = std::array<Color, 2>;

HWY_INLINE Vector All(float value) { return hn::Set(kFloat, value); }
HWY_INLINE Vector Clamp(Vector value, float high) { return hn::Min(hn::Max(value, All(0)), All(high)); }
// Down and Nearest round numbers that are not negative.
HWY_INLINE Vector Down(Vector value) { return hn::ConvertTo(kFloat, hn::ConvertTo(kInt, value)); }
HWY_INLINE Vector Nearest(Vector value) { return Down(value + All(0.5F)); }

HWY_INLINE Lanes LanesOf(Vector vector) {
  Lanes lanes;
  hn::StoreU(vector, kFloat, lanes.data());
  return lanes;
}

// The last block fills any spare lanes.
Texels Load(std::span<const BlockTexels> blocks) {
  Texels texels;
  for (int i = 0; i < kBlockTexels; ++i) {
    for (int channel = 0; channel < 4; ++channel) {
      Lanes lanes;
      for (size_t lane = 0; lane < kLanes; ++lane)
        lanes[lane] = blocks[std::min(lane, blocks.size() - 1)][i][channel];
      texels[i][channel] = hn::LoadU(kFloat, lanes.data());
    }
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

template <int N>
HWY_INLINE Moments<N> MomentsOf(const Vector* color) {
  Moments<N> moments{All(1)};
  for (int a = 0, next = N; a < N; ++a) {
    moments.sums[a] = color[a];
    for (int b = 0; b <= a; ++b) moments.sums[next++] = color[a] * color[b];
  }
  return moments;
}

template <int N>
HWY_INLINE void Add(const Moments<N>& more, Vector weight, Moments<N>& total) {
  total.count = total.count + weight * more.count;
  for (int i = 0; i < Moments<N>::kSums; ++i) total.sums[i] = total.sums[i] + weight * more.sums[i];
}

struct Axis {
  Color direction;
  // The sum of the squared distances from the texels to the axis.
  Vector residue;
};

// Finds the axis by power iteration, starting from the channel that varies most.
template <int N>
HWY_INLINE Axis PrincipalAxis(const Moments<N>& moments, int iterations) {
  std::array<Color, N> scatter;
  const Vector per_texel = All(1) / moments.count;
  for (int a = 0, next = N; a < N; ++a) {
    for (int b = 0; b <= a; ++b) {
      scatter[a][b] = scatter[b][a] = moments.sums[next++] - moments.sums[a] * moments.sums[b] * per_texel;
    }
  }
  Axis axis{{}, All(0)};
  Vector widest = All(-1);
  for (int a = 0; a < N; ++a) {
    for (int b = 0; b < N; ++b)
      axis.direction[b] = hn::IfThenElse(scatter[a][a] > widest, scatter[a][b], axis.direction[b]);
    widest = hn::Max(widest, scatter[a][a]);
    axis.residue = axis.residue + scatter[a][a];
  }
  Vector spread = All(0);
  for (int iteration = 0; iteration <= iterations; ++iteration) {
    Color next = axis.direction;
    Vector square = All(1e-12F);
    for (int a = 0; a < N; ++a) {
      if (iteration > 0) next[a] = All(0);
      for (int b = 0; b < N && iteration > 0; ++b) next[a] = next[a] + scatter[a][b] * axis.direction[b];
      square = square + next[a] * next[a];
    }
    spread = hn::Sqrt(square);
    const Vector shrink = All(1) / spread;
    for (int a = 0; a < N; ++a) axis.direction[a] = next[a] * shrink;
  }
  axis.residue = axis.residue - spread;
  return axis;
}

struct Line {
  Ends codes;
  PerTexel steps;
  Vector error;
};

// Fits a line through N channels of the texels whose `member` is 1.
template <int N>
class Fitter {
 public:
  Fitter(const Texels& texels, const PerTexel& member, const LineFormat& format, Vector opaque)
      : texels_(texels), member_(member), format_(format), opaque_(opaque) {}

  Line Fit() const {
    Ends ends = AlongAxis();
    Line best{.error = All(kNever)};
    for (int pass = 0; pass < kFitPasses; ++pass) {
      Line line;
      Ends colors;
      Quantize(ends, line.codes, colors);
      line.error = ChooseSteps(colors, line.steps);
      const auto better = line.error < best.error;
      for (int end = 0; end < 2; ++end) {
        for (int c = 0; c < N; ++c)
          best.codes[end][c] = hn::IfThenElse(better, line.codes[end][c], best.codes[end][c]);
      }
      for (int i = 0; i < kBlockTexels; ++i)
        best.steps[i] = hn::IfThenElse(better, line.steps[i], best.steps[i]);
      best.error = hn::Min(best.error, line.error);
      if (pass + 1 < kFitPasses) Refit(line.steps, ends);
    }
    return best;
  }

 private:
  const Vector* ColorOf(int texel) const { return &texels_[texel][format_.first_channel]; }
  float LastStep() const { return static_cast<float>((1 << format_.step_bits) - 1); }

  Ends AlongAxis() const {
    Moments<N> moments{};
    for (int i = 0; i < kBlockTexels; ++i) Add(MomentsOf<N>(ColorOf(i)), member_[i], moments);
    const Color direction = PrincipalAxis(moments, /*iterations=*/2).direction;
    Color mean;
    for (int c = 0; c < N; ++c) mean[c] = moments.sums[c] / moments.count;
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
    const auto last = static_cast<float>((1 << format_.end_bits) - 1);
    // A code's top bits are repeated below it.
    const float widen = (256 + 256 / (last + 1)) / (last + 1);
    Vector error = parity == 0 && N == 4 ? opaque_ * All(kNever) : All(0);
    for (int c = 0; c < N; ++c) {
      const Vector exact = Clamp(wanted[c], 255) * All(last / 255);
      const Vector odd = All(static_cast<float>(parity));
      codes[c] = parity < 0 ? Nearest(exact)
                            : Nearest(Clamp((exact - odd) * All(0.5F), (last - 1) / 2)) * All(2) + odd;
      color[c] = Down(codes[c] * All(widen));
      error = error + (color[c] - wanted[c]) * (color[c] - wanted[c]);
    }
    return error;
  }

  void Quantize(const Ends& wanted, Ends& codes, Ends& colors) const {
    if (format_.parity == Parity::kNone) {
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
      const auto odd = (format_.parity == Parity::kShared ? gain[0] + gain[1] : gain[end]) > All(0);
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
    const Vector to_step = All(LastStep()) / square;
    Vector error = All(0);
    for (int i = 0; i < kBlockTexels; ++i) {
      Vector along = All(0);
      for (int c = 0; c < N; ++c) along = along + (ColorOf(i)[c] - colors[0][c]) * span[c];
      steps[i] = Nearest(Clamp(along * to_step, LastStep()));
      const Vector share = Nearest(steps[i] * All(64 / LastStep())) * All(1.0F / 64);
      Vector own = All(0);
      for (int c = 0; c < N; ++c) {
        const Vector miss = Nearest(colors[0][c] + span[c] * share) - ColorOf(i)[c];
        own = own + miss * miss;
      }
      error = error + own * member_[i];
    }
    return error;
  }

  // Moves the ends to fit those steps by least squares. If all texels took one step, the ends stay.
  void Refit(const PerTexel& steps, Ends& ends) const {
    Vector count = All(0);
    Vector sum = All(0);
    Vector squares = All(0);
    Color plain{};
    Color weighted{};
    for (int i = 0; i < kBlockTexels; ++i) {
      const Vector step = steps[i] * member_[i];
      count = count + member_[i];
      sum = sum + step;
      squares = squares + step * step;
      for (int c = 0; c < N; ++c) {
        plain[c] = plain[c] + member_[i] * ColorOf(i)[c];
        weighted[c] = weighted[c] + step * ColorOf(i)[c];
      }
    }
    const Vector determinant = count * squares - sum * sum;
    for (int c = 0; c < N; ++c) {
      const Vector slope = (count * weighted[c] - sum * plain[c]) / hn::Max(determinant, All(1));
      const Vector start = (plain[c] - slope * sum) / count;
      ends[0][c] = hn::IfThenElse(determinant > All(0), start, ends[0][c]);
      ends[1][c] = hn::IfThenElse(determinant > All(0), start + slope * All(LastStep()), ends[1][c]);
    }
  }

  const Texels& texels_;
  const PerTexel& member_;
  const LineFormat& format_;
  Vector opaque_;
};

// `opaque` is 1 in the lanes whose alpha must stay 255.
HWY_NOINLINE Line FitLine(const Texels& texels, const PerTexel& member, const LineFormat& format,
                          Vector opaque) {
  if (format.channels == 0) return Line{.error = All(0)};
  if (format.channels == 1) return Fitter<1>(texels, member, format, opaque).Fit();
  return format.channels == 3 ? Fitter<3>(texels, member, format, opaque).Fit()
                              : Fitter<4>(texels, member, format, opaque).Fit();
}

BlockLine LaneOf(const Line& line, const LineFormat& format, int first_channel, size_t lane) {
  BlockLine one{};
  for (int end = 0; end < 2; ++end) {
    for (int c = 0; c < format.channels; ++c) {
      one.ends[end][first_channel + c] = static_cast<uint8_t>(LanesOf(line.codes[end][c])[lane]);
    }
  }
  for (int i = 0; i < kBlockTexels; ++i) one.steps[i] = static_cast<uint8_t>(LanesOf(line.steps[i])[lane]);
  return one;
}

// Returns the two partitions whose subsets lie nearest to lines.
HWY_NOINLINE std::array<Vector, 2> LikeliestPartitions(const Texels& texels) {
  std::array<Moments<4>, kBlockTexels> each;
  Moments<4> all{};
  for (int i = 0; i < kBlockTexels; ++i) Add(each[i] = MomentsOf<4>(texels[i].data()), All(1), all);
  std::array<Vector, 2> best{};
  std::array<Vector, 2> least = {All(kNever), All(kNever)};
  for (size_t partition = 0; partition < kPartitions.size(); ++partition) {
    Moments<4> second{};
    for (unsigned rest = kPartitions[partition]; rest != 0; rest &= rest - 1) {
      Add(each[hwy::Num0BitsBelowLS1Bit_Nonzero32(rest)], All(1), second);
    }
    Moments<4> first = all;
    Add(second, All(-1), first);
    const Vector residue = PrincipalAxis(first, 1).residue + PrincipalAxis(second, 1).residue;
    const Vector number = All(static_cast<float>(partition));
    best[1] =
        hn::IfThenElse(residue < least[0], best[0], hn::IfThenElse(residue < least[1], number, best[1]));
    best[0] = hn::IfThenElse(residue < least[0], number, best[0]);
    least = {hn::Min(least[0], residue), hn::Min(least[1], hn::Max(least[0], residue))};
  }
  return best;
}

// Tries modes on a vector of blocks, and keeps the best for each.
class ModeSearch {
 public:
  ModeSearch(std::span<const BlockTexels> blocks, Bc7Block* winners)
      : texels_(Load(blocks)), winners_(winners, blocks.size()), least_(All(kNever)), opaque_(All(1)) {
    everyone_.fill(All(1));
    for (const Color& texel : texels_) opaque_ = hn::IfThenElseZero(texel[3] == All(255), opaque_);
  }

  void Run() {
    Try(kMode6, All(0), texels_, everyone_, everyone_);
    for (int rotation = 0; rotation < 4 && !IsExact(); ++rotation) {
      Texels rotated = texels_;
      for (Color& texel : rotated) std::swap(texel[(rotation + 3) % 4], texel[3]);
      for (const Bc7Mode* mode : {&kMode5, &kMode4FineAlpha, &kMode4FineColor}) {
        Try(*mode, All(static_cast<float>(rotation)), rotated, everyone_, everyone_);
      }
    }
    if (IsExact()) return;
    for (const Vector& partition : LikeliestPartitions(texels_)) TryPartition(partition);
  }

 private:
  bool IsExact() const { return hn::AllTrue(kFloat, least_ == All(0)); }

  void TryPartition(Vector partition) {
    const Lanes numbers = LanesOf(partition);
    PerTexel first;
    PerTexel second;
    for (int i = 0; i < kBlockTexels; ++i) {
      Lanes bits;
      for (size_t lane = 0; lane < kLanes; ++lane)
        bits[lane] = kPartitions[static_cast<int>(numbers[lane])] >> i & 1;
      second[i] = hn::LoadU(kFloat, bits.data());
      first[i] = All(1) - second[i];
    }
    if (!hn::AllTrue(kFloat, opaque_ == All(1))) Try(kMode7, partition, texels_, first, second);
    if (hn::AllTrue(kFloat, opaque_ == All(0))) return;
    for (const Bc7Mode* mode : {&kMode1, &kMode3}) Try(*mode, partition, texels_, first, second);
  }

  void Try(const Bc7Mode& mode, Vector variant, const Texels& texels, const PerTexel& first_members,
           const PerTexel& second_members) {
    const Line first = FitLine(texels, first_members, mode.first, opaque_);
    const Line second = FitLine(texels, second_members, mode.second, opaque_);
    Vector error = first.error + second.error;
    // Modes 1 and 3 have no alpha, and mode 7 is for the blocks that they cannot take.
    if (mode.is_partitioned) error = error + All(kNever) * (mode.number == 7 ? opaque_ : All(1) - opaque_);
    const Lanes gains = LanesOf(least_ - error);
    for (size_t lane = 0; lane < winners_.size(); ++lane) {
      if (gains[lane] <= 0) continue;
      winners_[lane] = {
          &mode,
          static_cast<int>(LanesOf(variant)[lane]),
          {LaneOf(first, mode.first, 0, lane), LaneOf(second, mode.second, mode.second.first_channel, lane)}};
    }
    least_ = hn::Min(least_, error);
  }

  Texels texels_;
  std::span<Bc7Block> winners_;
  PerTexel everyone_;
  Vector least_;
  Vector opaque_;
};

std::span<const BlockTexels> VectorAt(std::span<const BlockTexels> blocks, size_t first) {
  return blocks.subspan(first, std::min(kLanes, blocks.size() - first));
}

}  // namespace

void SearchBc7(std::span<const BlockTexels> blocks, Bc7Block* out) {
  for (size_t first = 0; first < blocks.size(); first += kLanes)
    ModeSearch(VectorAt(blocks, first), out + first).Run();
}

void SearchBc4(std::span<const BlockTexels> blocks, int channel, BlockLine* out) {
  const LineFormat format = {channel, 1, 8, Parity::kNone, 3};
  PerTexel everyone;
  everyone.fill(All(1));
  for (size_t first = 0; first < blocks.size(); first += kLanes) {
    const std::span<const BlockTexels> some = VectorAt(blocks, first);
    const Line line = FitLine(Load(some), everyone, format, All(0));
    for (size_t lane = 0; lane < some.size(); ++lane) out[first + lane] = LaneOf(line, format, 0, lane);
  }
}

}  // namespace kiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln {

HWY_EXPORT(SearchBc7);
HWY_EXPORT(SearchBc4);

std::vector<Bc7Block> ChooseBc7(std::span<const BlockTexels> blocks) {
  std::vector<Bc7Block> chosen(blocks.size());
  HWY_DYNAMIC_DISPATCH(SearchBc7)(blocks, chosen.data());
  return chosen;
}

std::vector<BlockLine> ChooseBc4(std::span<const BlockTexels> blocks, int channel) {
  std::vector<BlockLine> chosen(blocks.size());
  HWY_DYNAMIC_DISPATCH(SearchBc4)(blocks, channel, chosen.data());
  return chosen;
}

}  // namespace kiln
#endif
