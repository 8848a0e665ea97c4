#include "render/scene/banding.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

#include "base/parallel.h"
#include "image/color.h"
#include "image/oklab.h"
#include "render/pixel/ramps.h"

namespace kiln {
namespace {

// These two are as in shaders/bands.glsl.
constexpr size_t kMostTints = 8;
constexpr int kIndexLevels = 64;
// A ramp takes on this much of its light's colour.
constexpr float kTintShare = 0.55F;

std::vector<glm::vec4> TintsOf(const Scene& scene, const Sky& sky) {
  constexpr float kSameTint = 0.3F;
  std::vector<glm::vec4> tints;
  const auto add = [&](const glm::vec3& light) {
    const float luminance = LuminanceOf(light);
    const glm::vec4 tint(luminance > 0 ? light / luminance : glm::vec3(1), 0);
    const auto is_same = [&](const glm::vec4& other) { return glm::distance(other, tint) < kSameTint; };
    if (tints.size() < kMostTints && std::ranges::none_of(tints, is_same)) tints.push_back(tint);
  };
  add(sky.daylight());
  for (const Lamp& lamp : scene.lamps) add(lamp.color);
  for (const Placement& placement : scene.placements) {
    for (const Lamp& lamp : placement.lamps) add(lamp.color);
  }
  return tints;
}

Gray8Image IndexTable(const std::vector<Rgba>& palette) {
  constexpr int kSlices = 8;
  constexpr int kStep = 256 / kIndexLevels;
  const auto place_of = [](int r, int g, int b) {
    return glm::ivec2(r + b % kSlices * kIndexLevels, g + b / kSlices * kIndexLevels);
  };
  std::vector<glm::vec3> colors(palette.size());
  std::ranges::transform(palette, colors.begin(), ToOklab);
  Gray8Image table(kSlices * kIndexLevels, kSlices * kIndexLevels);
  ParallelFor(kIndexLevels, [&](int b) {
    for (int i = 0; i < kIndexLevels * kIndexLevels; ++i) {
      const glm::ivec3 cell(i % kIndexLevels, i / kIndexLevels, b);
      const glm::vec3 wanted = ToOklab(EncodeLinear((glm::vec3(cell * kStep) + kStep / 2.0F) / 255.0F));
      const auto distance = [&](const glm::vec3& color) { return glm::dot(color - wanted, color - wanted); };
      table.at(place_of(cell.r, cell.g, b)) = std::ranges::min_element(colors, {}, distance) - colors.begin();
    }
  });
  for (size_t i = 0; i < palette.size(); ++i)
    table.at(place_of(palette[i].r / kStep, palette[i].g / kStep, palette[i].b / kStep)) = i;
  return table;
}

Image RampTable(const Scene& scene, const std::vector<glm::vec4>& tints) {
  const pixel::Tones tones{scene.bands};
  const int length = tones.lightest() + 1;
  Image table(1 + length * static_cast<int>(tints.size()), static_cast<int>(scene.palette.size()));
  ParallelFor(table.height, [&](int row) {
    const Rgba color = table.at(0, row) = scene.palette[row];
    for (int i = 0; i < std::ssize(tints); ++i) {
      const glm::vec3 tinted = DecodeSrgb(color) * glm::mix(glm::vec3(1), glm::vec3(tints[i]), kTintShare);
      const glm::vec3 base = ToOklab(EncodeSrgb(tinted));
      pixel::Ramp ramp = pixel::FitRamp(pixel::IdealRamp({{{base, 0}}}, tones), tones, scene.palette);
      // A colour that is already as dark as a line must not be lightened by shade.
      for (int tone = 0; tone <= tones.base(); ++tone) {
        if (ToOklab(ramp[tone]).x > ToOklab(color).x + pixel::kStepLightness / 2) ramp[tone] = color;
      }
      std::copy_n(ramp.begin(), length, &table.at(1 + i * length, row));
    }
  });
  return table;
}

}  // namespace

BandTables::BandTables(const Scene& scene, const Sky& sky)
    : indices("palette indices", gl::Format::kR8, IndexTable(scene.palette)), tints(TintsOf(scene, sky)) {
  ramps = gl::Texture("palette ramps", gl::Format::kRgba8, RampTable(scene, tints));
}

}  // namespace kiln
