#include "jobs/media/pack/recipe.h"

#include <fmt/core.h>

#include <charconv>

namespace kiln::art {
namespace {

// The fewest digits that read back the same, with no exponent, as the client writes a number.
std::string Shortest(float number) {
  std::array<char, 64> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed).ptr};
}

std::optional<float> NumberIn(std::string_view text) {
  float number = 0;
  const bool parses = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return parses ? std::optional(number) : std::nullopt;
}

}  // namespace

Recipe Recipe::Of(const SurfaceEntry& surface) {
  Recipe recipe{.kind = surface.is_ground() ? Kind::kGround : Kind::kMaterial,
                .normal_scale = surface.normal_scale};
  for (int map = 0; map < kSurfaceMaps; ++map) recipe.paths[map] = surface.maps[map].path;
  return recipe;
}

std::string Recipe::Key() const {
  const auto& [base, normal, height, roughness, occlusion] = paths;
  if (kind == Kind::kGround)
    return fmt::format("ground:{}:{}:{}:{}:{}", base, normal, height, roughness, occlusion);
  if (kind == Kind::kMaterial) {
    return fmt::format("material:{}:{}:{}:{}:{}", base, normal, roughness, occlusion, Shortest(normal_scale));
  }
  return fmt::format("model:{}:{}:{}:{}", is_color ? "color" : "data", cutoff ? Shortest(*cutoff) : "-",
                     is_views ? "views" : "-", base);
}

std::optional<Recipe> Recipe::FromKey(std::string_view key) {
  std::string_view rest = key;
  const auto next = [&] {
    const std::string_view part = rest.substr(0, rest.find(':'));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    return part;
  };
  Recipe recipe;
  if (const std::string_view kind = next(); kind == "model") {
    recipe.is_color = next() == "color";
    recipe.cutoff = NumberIn(next());
    recipe.is_views = next() == "views";
    recipe.paths[kBaseColor] = rest;
  } else {
    recipe.kind = kind == "ground" ? Kind::kGround : Kind::kMaterial;
    for (int map = 0; map < kSurfaceMaps; ++map) {
      if (recipe.kind == Kind::kGround || map != kHeight) recipe.paths[map] = next();
    }
    recipe.normal_scale = NumberIn(rest).value_or(1);
  }
  return recipe.Key() == key && !recipe.paths[kBaseColor].empty() ? std::optional(recipe) : std::nullopt;
}

}  // namespace kiln::art
