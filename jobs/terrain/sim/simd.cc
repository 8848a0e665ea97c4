#include "jobs/terrain/sim/simd.h"

#include <hwy/targets.h>

#include <array>

#include "base/text.h"

namespace kiln::terrain {
namespace {

struct InstructionSet {
  std::string_view name;
  // Highway's bits for it. Wider sets have lower bits.
  int64_t targets;
};

constexpr std::array<InstructionSet, 4> kWidestFirst = {{{"avx512", HWY_AVX3 | HWY_AVX3_DL},
                                                         {"avx2", HWY_AVX2},
                                                         {"sse4", HWY_SSE4},
                                                         {"scalar", HWY_EMU128 | HWY_SCALAR}}};

}  // namespace

absl::StatusOr<std::string> LimitInstructionSet(std::string_view widest) {
  hwy::DisableTargets(0);
  const int64_t supported = hwy::SupportedTargets();
  bool allowed = widest.empty();
  for (const InstructionSet& set : kWidestFirst) {
    allowed = allowed || set.name == AsciiLower(widest);
    if (!allowed || ((supported & set.targets) == 0 && set.name != "scalar")) continue;
    hwy::DisableTargets(~(set.targets | kWidestFirst.back().targets));
    return std::string(set.name);
  }
  return absl::InvalidArgumentError("must be scalar, sse4, avx2 or avx512, not \"" + Printable(widest, 60) +
                                    '"');
}

}  // namespace kiln::terrain
