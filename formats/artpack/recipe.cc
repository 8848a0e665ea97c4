#include "formats/artpack/recipe.h"

#include <fmt/core.h>

#include <charconv>

#include "formats/bytes.h"

namespace kiln::art {
namespace {

// Returns the fewest digits that read back the same, with no exponent, as the client writes a number.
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

// What the keys of each kind of record start with, in the order of RecordKind.
constexpr std::array kKeyPrefixes = {"model", "ground", "material", "material", "detail",
                                     "metal", "clear",  "grit",     "moon"};

// Parses a key as if it were of that kind, without checking that it is.
Recipe ParseKeyAs(RecordKind kind, std::string_view rest) {
  const auto next = [&] { return TakeUntil(':', rest); };
  Recipe recipe{kind};
  next();
  if (kind == RecordKind::kModel) {
    recipe.is_color = next() == "color";
    recipe.cutoff = NumberIn(next());
    recipe.is_views = next() == "views";
    // A glTF's picture may have a colon in its path.
    recipe.paths[kBaseColor] = rest;
    return recipe;
  }
  for (const SurfaceMap map : MapsOf(kind)) {
    if (map != kDampMap) recipe.paths[map] = next();
  }
  recipe.normal_scale = NumberIn(next()).value_or(1);
  recipe.damp = NumberIn(next()).value_or(0);
  recipe.paths[kDampMap] = next();
  return recipe;
}

}  // namespace

std::vector<SurfaceMap> MapsOf(RecordKind kind) {
  switch (kind) {
    case RecordKind::kGround:
      return {kBaseColor, kNormal, kHeight, kRoughness, kOcclusion};
    case RecordKind::kFirstMaterial:
      return {kBaseColor, kNormal, kRoughness, kOcclusion};
    case RecordKind::kSecondMaterial:
      return {kBaseColor, kNormal, kRoughness, kOcclusion, kHeight, kDampMap};
    default:
      return {kBaseColor};
  }
}

std::vector<Recipe> RecipesOfMaps(const SurfaceEntry& surface) {
  if (surface.table == "moon") return {};
  if (surface.is_ground()) return {Recipe::Of(surface, RecordKind::kGround)};
  if (surface.IsOfSecondForm()) return {Recipe::Of(surface, RecordKind::kSecondMaterial)};
  return {Recipe::Of(surface, RecordKind::kFirstMaterial), Recipe::Of(surface, RecordKind::kSecondMaterial)};
}

Recipe Recipe::Of(const SurfaceEntry& surface, RecordKind kind) {
  Recipe recipe{.kind = kind, .normal_scale = surface.normal_scale, .damp = surface.damp};
  for (const SurfaceMap map : MapsOf(kind)) recipe.paths[map] = surface.maps[map].path;
  if (kind == RecordKind::kSecondMaterial && surface.keeps_retail_picture) recipe.paths[kBaseColor].clear();
  return recipe;
}

Recipe Recipe::Of(const LonePicture& picture) { return {picture.kind, {picture.file.path}}; }

std::string Recipe::Key() const {
  std::string key = kKeyPrefixes[static_cast<int>(kind)];
  if (kind == RecordKind::kModel) {
    key += fmt::format(":{}:{}:{}", is_color ? "color" : "data", cutoff ? Shortest(*cutoff) : "-",
                       is_views ? "views" : "-");
  }
  for (const SurfaceMap map : MapsOf(kind)) {
    if (map != kDampMap) key += ':' + paths[map];
  }
  if (kind == RecordKind::kFirstMaterial) return key + ':' + Shortest(normal_scale);
  if (kind != RecordKind::kSecondMaterial) return key;
  key += fmt::format(":{}:{}", Shortest(normal_scale), Shortest(damp));
  return paths[kDampMap].empty() ? key : key + ':' + paths[kDampMap];
}

std::optional<Recipe> Recipe::FromKey(std::string_view key) {
  for (size_t kind = 0; kind < kKeyPrefixes.size(); ++kind) {
    Recipe recipe = ParseKeyAs(static_cast<RecordKind>(kind), key);
    if (recipe.Key() == key &&
        (recipe.kind == RecordKind::kSecondMaterial || !recipe.paths[kBaseColor].empty()))
      return recipe;
  }
  return std::nullopt;
}

std::string Recipe::LeadingPath() const {
  for (const SurfaceMap map : MapsOf(kind)) {
    if (map != kDampMap && !paths[map].empty()) return paths[map];
  }
  return "";
}

}  // namespace kiln::art
