// Says where the rules of paint and scatter hold.
#pragma once

#include "jobs/terrain/sim/noise.h"
#include "jobs/terrain/sim/patch.h"

namespace kiln::terrain {

class RuleMapper {
 public:
  // `flow` is the patch's flow map. All of these must outlive it.
  RuleMapper(const Brief& brief, const Basis& basis, const Patch& patch, const Gray8Image& flow);

  // Returns how fully a rule holds on each cell. Entries with different names get different patches.
  Gray8Image Map(const Rule& rule, const std::string& name) const;

 private:
  void ApplyBands(const Rule& rule, int y, std::span<float> weights) const;
  void ApplyPatches(const Rule& rule, const Random& random, int y, std::span<float> weights) const;
  void ApplyParcels(const Rule& rule, const Random& random, int y, std::span<float> weights) const;

  const Brief& brief_;
  const Patch& patch_;
  const Gray8Image& flow_;
  Site site_;
  float relief_m_;
  Noise breakup_;
  // Each is empty unless a rule asks for it.
  Field shore_;
  Field wetness_;
};

// Returns the noise that keeps the boundaries of layers off contour lines.
Noise BreakupOf(const World& world);

}  // namespace kiln::terrain
