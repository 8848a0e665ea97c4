#include "jobs/terrain/sim/rules.h"

#include "image/color.h"
#include "image/slopes.h"
#include "jobs/terrain/sim/portable_math.h"
#include "jobs/terrain/sim/resample.h"

namespace kiln::terrain {
namespace {

// At a softness of 1, a rule fades over these amounts to either side of a bound, and noise moves it as far.
constexpr float kSoftShareOfRelief = 0.025F;
constexpr float kSoftSlope = 0.07F;
constexpr float kSoftShare = 0.04F;
constexpr float kSoftShareOfShore = 0.25F;
// Ground flatter than this faces no way.
constexpr float kLeastAspectSlope = 0.03F;
// The strip between two parcels, as a share of their size.
constexpr float kHeadland = 0.02F;

// Scales each weight by how far `value_at(x)` is within the band. `fade_at(bound)` gives the width of an
// edge.
template <typename ValueAt, typename FadeAt>
void ApplyBand(const Band& band, std::span<const float> noise, const ValueAt& value_at, const FadeAt& fade_at,
               std::span<float> weights) {
  for (const auto& [bound, sign] : {std::pair(band.above, 1.0F), {band.below, -1.0F}}) {
    if (!bound) continue;
    const auto edge = static_cast<float>(*bound);
    const float per_fade = 1 / std::max(fade_at(edge), 1e-6F);
    for (size_t x = 0; x < weights.size(); ++x)
      weights[x] *= Ramp(-1, 1, sign * ((value_at(x) - edge) * per_fade + noise[x]));
  }
}

Field Enlarged(const Field& field, const Basis& basis, const Window& window) {
  return field.cells.empty() ? Field() : Resampler(field, basis.window, window, Filter::kCubic).ReadAll();
}

}  // namespace

Noise BreakupOf(const World& world) {
  const Site& site = world.site;
  // Patches finer than the cells would only be speckle.
  return {Random(site.seed, "break-up"),
          static_cast<float>(site.width_m() / std::max(world.layers.breakup_size_m, site.cell_m)), 4, 0.6F};
}

RuleMapper::RuleMapper(const Brief& brief, const Basis& basis, const Patch& patch, const Gray8Image& flow)
    : brief_(brief),
      patch_(patch),
      flow_(flow),
      site_(brief.world.site.WithSide(patch.window.side)),
      relief_m_(basis.highest_m - std::max(basis.lowest_m, static_cast<float>(site_.sea_level_m))),
      breakup_(BreakupOf(brief.world)),
      shore_(Enlarged(basis.shore, basis, patch.window)),
      wetness_(Enlarged(basis.wetness, basis, patch.window)) {}

Gray8Image RuleMapper::Map(const Rule& rule, const std::string& name) const {
  const Field mask = brief_.MaskOn(rule.mask, patch_.window);
  const Random random(site_.seed, name);
  Gray8Image map = Blank<uint8_t>(patch_.heights.width, patch_.heights.height);
  ParallelFor(map.height, [&](int y) {
    std::vector<float> weights(map.width, static_cast<float>(rule.strength));
    ApplyBands(rule, y, weights);
    if (rule.patches < 1) ApplyPatches(rule, random, y, weights);
    if (rule.parcels) ApplyParcels(rule, random, y, weights);
    for (int x = 0; x < map.width && !mask.cells.empty(); ++x) weights[x] *= mask.at(x, y);
    for (int x = 0; x < map.width && rule.on_roads; ++x)
      weights[x] *= !patch_.roads.cells.empty() && patch_.roads.at(x, y) == kRoadLevel ? 1 : 0;
    std::ranges::transform(weights, &map.at(0, y), ToLevel);
  });
  return map;
}

void RuleMapper::ApplyBands(const Rule& rule, int y, std::span<float> weights) const {
  const auto cell_m = static_cast<float>(site_.cell_m);
  const auto softness = static_cast<float>(rule.softness);
  const std::vector<float> noise = NoiseRow(breakup_, patch_.window, y);
  const RowSlopes slopes(patch_.heights, cell_m, y);
  const auto slope_at = [&](size_t x) { return slopes.Steepest(x); };
  const auto row_of = [y](const Field& field) { return [&field, y](size_t x) { return field.at(x, y); }; };
  const auto fade = [softness](float width) { return [=](float /*bound*/) { return softness * width; }; };
  // Near the sea, a few metres make all the difference.
  ApplyBand(
      rule.height_m, noise, row_of(patch_.heights),
      [&](float bound) {
        return softness * std::min(kSoftShareOfRelief * relief_m_,
                                   0.1F + 0.3F * std::abs(bound - static_cast<float>(site_.sea_level_m)));
      },
      weights);
  ApplyBand(
      rule.slope, noise, slope_at,
      [&](float bound) { return softness * std::min(kSoftSlope, 0.25F * bound); }, weights);
  ApplyBand(
      rule.flow, noise, [&](size_t x) { return ShareOf(flow_.at(x, y)); }, fade(kSoftShare), weights);
  ApplyBand(rule.wetness, noise, row_of(wetness_), fade(kSoftShare), weights);
  ApplyBand(
      rule.shore_m, noise, row_of(shore_),
      [&](float bound) { return softness * kSoftShareOfShore * std::abs(bound); }, weights);
  if (!rule.aspect) return;
  const auto turns = static_cast<float>(*rule.aspect / 360);
  const auto facing_at = [&, east = Wave(turns), north = Wave(turns + 0.25F)](size_t x) {
    return (slopes.south[x] * north - slopes.east[x] * east) / std::max(slope_at(x), kLeastAspectSlope);
  };
  ApplyBand({.above = 0.5}, noise, facing_at, fade(0.25F), weights);
}

void RuleMapper::ApplyPatches(const Rule& rule, const Random& random, int y, std::span<float> weights) const {
  const auto frequency = static_cast<float>(site_.width_m() / std::max(2 * rule.patch_size_m, site_.cell_m));
  const std::vector<float> noise = NoiseRow({random, frequency, 5, 0.55F}, patch_.window, y);
  // This is about the quantile of the noise, which lies close to a bell curve.
  const auto odds = static_cast<float>((1 - rule.patches + 1e-4) / (rule.patches + 1e-4));
  const float threshold = 0.21F * Log2(odds);
  const auto fade = static_cast<float>(std::max(0.08 * rule.softness, 1e-6));
  for (size_t x = 0; x < weights.size(); ++x) weights[x] *= Ramp(-fade, fade, noise[x] - threshold);
}

// Parcels lie in winding strips, each cut into its own lengths. All entries with one size share the same
// parcels.
void RuleMapper::ApplyParcels(const Rule& rule, const Random& random, int y, std::span<float> weights) const {
  const Random layout(site_.seed, "parcels");
  const auto across_map = static_cast<float>(site_.width_m() / rule.patch_size_m);
  const std::vector<float> drift = NoiseRow({layout, across_map / 22, 2, 0.3F}, patch_.window, y);
  const std::vector<float> shear = NoiseRow({layout.For(-1), across_map / 16, 1}, patch_.window, y);
  const auto per_cell = static_cast<float>(site_.cell_m / rule.patch_size_m);
  for (size_t x = 0; x < weights.size(); ++x) {
    const glm::vec2 place = glm::vec2(patch_.window.area.corner() + glm::ivec2(x, y)) * per_cell;
    const float across = 0.87F * place.x + 0.49F * place.y + 1.1F * drift[x];
    const Random strip = layout.For(std::llround(across));
    const float along =
        (0.87F * place.y - 0.49F * place.x + 0.7F * shear[x]) * (0.55F + 0.8F * strip.First()) +
        strip.Second();
    const float inside =
        0.5F - std::max(std::abs(across - std::round(across)), std::abs(along - std::round(along)));
    const bool is_taken = random.For(std::llround(across)).For(std::llround(along)).First() < *rule.parcels;
    weights[x] *= is_taken ? Ramp(kHeadland - per_cell / 2, kHeadland + per_cell / 2, inside) : 0;
  }
}

}  // namespace kiln::terrain
