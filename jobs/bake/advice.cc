// Says why a model will not make the sprite that was hoped for.
#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

#include "formats/limits.h"
#include "jobs/bake/steps.h"
#include "render/bake/glass.h"

namespace kiln::bake {
namespace {

// The distance from the origin, in lengths of the model, beyond which it is probably misplaced.
constexpr double kFarthestPlausible = 3;
// This is half a texel, in tiles. A shallower dip below the ground cannot be seen.
constexpr double kGroundTolerance = 0.022;

}  // namespace

void WarnOfPlacement(const Surface& surface, const glm::dmat4& placement, bool stands_still,
                     const std::string& file, Problems& problems) {
  // A clip may start with everything hidden.
  if (surface.parts.empty()) return;
  const Box box = surface.Bounds(placement);
  const double longest = std::max({box.size().x, box.size().y, box.size().z});
  if (longest < limits::kSmallestPlausible || longest > limits::kLargestPlausible) {
    problems.Warning(
        "implausible-size", {file},
        fmt::format("it is {:.3g} tiles long, where a person is 1.8; if it was built in other units, "
                    "size it with --fit or --scale",
                    longest));
  }
  if (!stands_still) return;
  const double gap = glm::length(glm::clamp(glm::dvec3(0), box.low, box.high));
  if (gap > kFarthestPlausible * std::max(longest, 1.0)) {
    problems.Warning(
        "far-from-origin", {file},
        fmt::format("it lies {:.3g} tiles from its origin, so its frames are mostly empty; --fit centres it",
                    gap));
  }
  if (box.low.y < -kGroundTolerance) {
    problems.Warning("below-ground", {file, fmt::format("/nodes/{}", surface.lowest_node)},
                     fmt::format("it reaches {:.3g} tiles below the ground, where heights are stored as 0; "
                                 "--fit stands it on the ground",
                                 -box.low.y));
  }
}

std::string WhyInvisible(const Surface& surface) {
  if (surface.parts.empty()) return "its clips show none of its nodes";
  const auto cutoff_of = [](const Material& material) {
    return material.blends ? kFaintestAlpha : material.alpha_cutoff.value_or(0);
  };
  const auto is_cut_away = [&](const Part& part) {
    const Material& material = surface.materials[part.material];
    return material.base_color.a < cutoff_of(material);
  };
  if (std::ranges::all_of(surface.parts, is_cut_away)) {
    const Material& material = surface.materials[surface.parts.front().material];
    return fmt::format(
        "the material \"{}\" has alpha {:.3g}, and is cut away below {:.3g}; make it more opaque",
        material.name, material.base_color.a, cutoff_of(material));
  }
  return "it is too small or thin, or its pictures are wholly clear; if it is small, make it larger with "
         "--fit";
}

}  // namespace kiln::bake
