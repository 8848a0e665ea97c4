// Each mode's error is estimated from the texels' moments, and only the likeliest of each family are fitted.
#include "image/block_kernel.h"

#include <algorithm>
#include <bit>
#include <utility>

// Highway compiles this file once for each instruction set.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/block_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "image/block_line-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace kiln::bc::HWY_NAMESPACE {
namespace {

// Sums of squared distances: along the texels' principal axis, and from it.
struct Spread {
  Vector along;
  Vector across;
};

// The matrix's norm stands in for its greatest eigenvalue, which it is close to if the texels are near a
// line.
template <int N>
HWY_INLINE Spread SpreadOf(const Scatter<N>& scatter, int left_out = -1) {
  Vector trace = All(0);
  Vector diagonal = All(0);
  Vector rest = All(0);
  for (int a = 0; a < N; ++a) {
    if (a == left_out) continue;
    trace = trace + scatter[a][a];
    diagonal = diagonal + scatter[a][a] * scatter[a][a];
    for (int b = 0; b < a; ++b) rest = b == left_out ? rest : rest + scatter[a][b] * scatter[a][b];
  }
  const Vector along = hn::Sqrt(diagonal + rest + rest);
  return {along, trace - along};
}

// Estimates a fitted line's error. Its steps leave a share of the spread along it, and its ends are rounded.
// The factors were tuned on photographs of ground.
HWY_INLINE Vector LikelyError(const Spread& spread, const LineFormat& format) {
  constexpr std::array<float, 5> kShareLeft = {0, 0, 0.06F, 0.01F, 0.0035F};
  const float end_step =
      static_cast<float>(256 >> format.end_bits) * (format.parity == Parity::kNone ? 1 : 1.5F);
  return spread.across + spread.along * All(kShareLeft[format.step_bits]) +
         All(end_step * end_step * static_cast<float>(format.channels));
}

// Keeps, in each lane, the two numbers that came with the least errors.
struct Likeliest {
  // GCC would compile an implicit constructor for the wrong instruction set.
  Likeliest() : best{All(0), All(0)}, least{All(kNever), All(kNever)} {}

  void Offer(int candidate, Vector error) {
    const Vector number = All(static_cast<float>(candidate));
    best[1] = hn::IfThenElse(error < least[0], best[0], hn::IfThenElse(error < least[1], number, best[1]));
    best[0] = hn::IfThenElse(error < least[0], number, best[0]);
    least = {hn::Min(least[0], error), hn::Min(least[1], hn::Max(least[0], error))};
  }

  std::array<Vector, 2> best;
  std::array<Vector, 2> least;
};

// The modes that can be fitted together lie side by side.
constexpr std::array kModes = {&kMode6, &kMode5, &kMode4FineAlpha, &kMode4FineColor,
                               &kMode1, &kMode3, &kMode7};

struct Family {
  int first;
  int end;
};

constexpr Family kOneLine = {0, 1};
constexpr Family kRotated = {1, 4};
constexpr Family kOpaquePartitions = {4, 6};
constexpr Family kClearPartitions = {6, 7};

// A choice is one number for both a Bc7Block's variant and the index of its mode.
constexpr int kChoicesPerVariant = 8;
HWY_INLINE Vector ChoiceOf(Vector variant, int mode) {
  return variant * All(kChoicesPerVariant) + All(static_cast<float>(mode));
}
HWY_INLINE Vector VariantOf(Vector choice) { return Down(choice * All(1.0F / kChoicesPerVariant)); }

HWY_INLINE LaneFormat FormatOf(Family family, Vector mode, LineFormat Bc7Mode::*line) {
  LaneFormat format(kModes[family.first]->*line);
  for (int i = family.first + 1; i < family.end; ++i) {
    const LaneFormat other(kModes[i]->*line);
    for (const auto part : {&LaneFormat::shares_parity, &LaneFormat::last_code, &LaneFormat::last_step})
      format.*part = hn::IfThenElse(mode == All(static_cast<float>(i)), other.*part, format.*part);
  }
  return format;
}

// Returns the moments of each choice of the texels of each row, by its bits.
template <int N>
HWY_INLINE auto RowMoments(const Texels& texels) {
  std::array<std::array<Moments<N>, 16>, 4> rows;
  for (int row = 0; row < 4; ++row) {
    rows[row][0].count = All(0);
    rows[row][0].sums.fill(All(0));
    for (int column = 0; column < 4; ++column) {
      for (int others = 0; others < 1 << column; ++others)
        AddTexel(texels[4 * row + column].data(), All(1),
                 rows[row][others | 1 << column] = rows[row][others]);
    }
  }
  return rows;
}

// Ranks the choices of a partition and one of the modes.
template <int N>
HWY_NOINLINE Likeliest RankPartitions(const Texels& texels, Family family) {
  const auto rows = RowMoments<N>(texels);
  Moments<N> all = rows[0][15];
  for (int row = 1; row < 4; ++row) Add(rows[row][15], All(1), all);
  Likeliest ranking;
  for (int partition = 0; partition < std::ssize(kPartitions); ++partition) {
    const unsigned bits = kPartitions[partition];
    Moments<N> second = rows[0][bits & 15];
    for (int row = 1; row < 4; ++row) Add(rows[row][bits >> 4 * row & 15], All(1), second);
    Moments<N> first = all;
    Add(second, All(-1), first);
    const auto count = static_cast<float>(std::popcount(bits));
    const Spread a = SpreadOf<N>(ScatterOf(first, All(1 / (kBlockTexels - count))));
    const Spread b = SpreadOf<N>(ScatterOf(second, All(1 / count)));
    // A subset spans less of its line than a whole block would, so its spread along it counts half.
    for (int mode = family.first; mode < family.end; ++mode)
      ranking.Offer(partition * kChoicesPerVariant + mode,
                    LikelyError({(a.along + b.along) * All(0.5F), a.across + b.across}, kModes[mode]->first));
  }
  return ranking;
}

// Ranks the choices of a rotation and one of its modes.
HWY_NOINLINE Likeliest RankRotations(const Texels& texels) {
  Moments<4> all{};
  for (const Color& texel : texels) AddTexel(texel.data(), All(1), all);
  const Scatter<4> scatter = ScatterOf(all, All(1.0F / kBlockTexels));
  Likeliest ranking;
  for (int rotation = 0; rotation < 4; ++rotation) {
    const int alone = (rotation + 3) % 4;
    const Spread rest = SpreadOf<4>(scatter, alone);
    for (int mode = kRotated.first; mode < kRotated.end; ++mode) {
      ranking.Offer(rotation * kChoicesPerVariant + mode,
                    LikelyError(rest, kModes[mode]->first) +
                        LikelyError({scatter[alone][alone], All(0)}, kModes[mode]->second));
    }
  }
  return ranking;
}

// Returns 1 for each block in which many texels are just like the one before.
HWY_INLINE Vector IsFlat(const Texels& texels) {
  Vector repeats = All(0);
  for (int i = 1; i < kBlockTexels; ++i) {
    Vector is_same = All(1);
    for (int c = 0; c < 4; ++c) is_same = hn::IfThenElseZero(texels[i][c] == texels[i - 1][c], is_same);
    repeats = repeats + is_same;
  }
  return hn::IfThenElseZero(repeats >= All(0.5F * kBlockTexels), All(1));
}

// Tries modes on a vector of blocks, and keeps the best for each.
class ModeSearch {
 public:
  explicit ModeSearch(std::span<const BlockTexels> blocks) : texels_(Load(blocks)) {
    everyone_.fill(All(1));
    for (const Color& texel : texels_) opaque_ = hn::IfThenElseZero(texel[3] == All(255), opaque_);
  }

  void Run(std::span<Bc7Block> winners) {
    Try(kOneLine, All(0), texels_, everyone_, everyone_, All(1));
    TryRotations();
    // Modes 1 and 3 have no alpha, and mode 7 is for the blocks that they cannot take.
    TryPartitions<3>(kOpaquePartitions, opaque_);
    TryPartitions<4>(kClearPartitions, All(1) - opaque_);

    for (int i = 0; i < 2; ++i)
      Unload(lines_[i], winners.size(), [&](size_t lane) -> BlockLine& { return winners[lane].lines[i]; });
    const Lanes choices = LanesOf(choice_);
    for (size_t lane = 0; lane < winners.size(); ++lane) {
      Bc7Block& block = winners[lane];
      block.mode = kModes[static_cast<int>(choices[lane]) % kChoicesPerVariant];
      block.variant = static_cast<int>(choices[lane]) / kChoicesPerVariant;
      for (auto& end : block.lines[1].ends) end[block.mode->second.first_channel] = end[0];
    }
  }

 private:
  bool IsExact() const { return IsNone(least_); }

  // Flat art can often be stored exactly, by whichever mode happens to round well. No estimate foresees that.
  Vector WantsEveryMode() const { return hn::IfThenElseZero(least_ > All(0), is_flat_); }

  void TryRotations() {
    if (IsExact()) return;
    for (const Vector& choice : RankRotations(texels_).best) TryRotation(choice, All(1));
    for (int rotation = 0; rotation < 4; ++rotation) {
      for (int mode = kRotated.first; mode < kRotated.end && !IsNone(WantsEveryMode()); ++mode)
        TryRotation(ChoiceOf(All(static_cast<float>(rotation)), mode), WantsEveryMode());
    }
  }

  void TryRotation(Vector choice, Vector suits) {
    Texels rotated = texels_;
    for (int channel = 0; channel < 3; ++channel) {
      const auto swaps = VariantOf(choice) == All(static_cast<float>(channel + 1));
      for (int i = 0; i < kBlockTexels; ++i) {
        rotated[i][channel] = hn::IfThenElse(swaps, texels_[i][3], texels_[i][channel]);
        rotated[i][3] = hn::IfThenElse(swaps, texels_[i][channel], rotated[i][3]);
      }
    }
    Try(kRotated, choice, rotated, everyone_, everyone_, suits);
  }

  template <int N>
  void TryPartitions(Family family, Vector suits) {
    if (IsExact() || IsNone(suits)) return;
    for (const Vector& choice : RankPartitions<N>(texels_, family).best) {
      TryPartition(family, choice, suits);
      for (int mode = family.first; mode < family.end && !IsNone(suits * WantsEveryMode()); ++mode)
        TryPartition(family, ChoiceOf(VariantOf(choice), mode), suits * WantsEveryMode());
    }
  }

  void TryPartition(Family family, Vector choice, Vector suits) {
    std::array<int32_t, kLanes> masks;
    std::ranges::transform(LanesOf(VariantOf(choice)), masks.begin(),
                           [](float partition) { return kPartitions[static_cast<int>(partition)]; });
    auto bits = hn::LoadU(kInt, masks.data());
    PerTexel first;
    PerTexel second;
    for (int i = 0; i < kBlockTexels; ++i, bits = hn::ShiftRight<1>(bits)) {
      second[i] = hn::ConvertTo(kFloat, bits & hn::Set(kInt, 1));
      first[i] = All(1) - second[i];
    }
    Try(family, choice, texels_, first, second, suits);
  }

  // `suits` is 1 in the lanes that may take these modes.
  void Try(Family family, Vector choice, const Texels& texels, const PerTexel& first_members,
           const PerTexel& second_members, Vector suits) {
    const Vector mode = choice - ChoiceOf(VariantOf(choice), 0);
    const std::array lines = {
        FitLine(texels, first_members, FormatOf(family, mode, &Bc7Mode::first), opaque_),
        FitLine(texels, second_members, FormatOf(family, mode, &Bc7Mode::second), opaque_)};
    const Vector error = hn::IfThenElse(suits == All(1), lines[0].error + lines[1].error, All(kNever));
    for (int i = 0; i < 2; ++i) Keep(error < least_, lines[i], lines_[i]);
    choice_ = hn::IfThenElse(error < least_, choice, choice_);
    least_ = hn::Min(least_, error);
  }

  Texels texels_;
  PerTexel everyone_;
  Vector opaque_ = All(1);
  Vector is_flat_ = IsFlat(texels_);
  // The error, the choice and the lines of each lane's best fit so far.
  Vector least_ = All(kNever);
  Vector choice_ = All(0);
  std::array<Line, 2> lines_{};
};

std::span<const BlockTexels> VectorAt(std::span<const BlockTexels> blocks, size_t first) {
  return blocks.subspan(first, std::min(kLanes, blocks.size() - first));
}

}  // namespace

void SearchBc7(std::span<const BlockTexels> blocks, Bc7Block* out) {
  for (size_t first = 0; first < blocks.size(); first += kLanes) {
    const std::span<const BlockTexels> some = VectorAt(blocks, first);
    ModeSearch(some).Run({out + first, some.size()});
  }
}

void SearchBc4(std::span<const BlockTexels> blocks, int channel, BlockLine* out) {
  const LaneFormat format({channel, 1, 8, Parity::kNone, 3});
  PerTexel everyone;
  everyone.fill(All(1));
  for (size_t first = 0; first < blocks.size(); first += kLanes) {
    const std::span<const BlockTexels> some = VectorAt(blocks, first);
    Unload(FitLine(Load(some), everyone, format, All(0)), some.size(),
           [&](size_t lane) -> BlockLine& { return out[first + lane]; });
  }
}

}  // namespace kiln::bc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln::bc {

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

}  // namespace kiln::bc
#endif
