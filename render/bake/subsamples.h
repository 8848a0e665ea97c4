#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <cstdint>
#include <vector>

#include "image/image.h"

namespace kiln {

// One subsample, as shaders/bake.frag packs it. All values are linear.
struct Subsample {
  static constexpr uint8_t kVanishes = 128;

  glm::vec3 Albedo() const { return glm::vec3(albedo[0], albedo[1], albedo[2]) / 65535.0F; }
  uint8_t tint_rules() const { return material[3] & (kVanishes - 1); }

  std::array<uint16_t, 3> albedo;
  std::array<int16_t, 3> normal;
  // Metallic, roughness, specular, and the bits of kVanishes and of Material::tint_rules.
  std::array<uint8_t, 4> material;
};
static_assert(sizeof(Subsample) == 16);

// What the pixel style needs to know of a subsample besides, as shaders/bake.frag packs it.
struct SubsampleTags {
  // The low bits of its Owner's mesh.
  uint8_t mesh;
  // One more than the region that its material pins, or 0.
  uint8_t pinned_region;
  uint16_t bone;
};

// One window of one facing at the supersampled size, in rows from the top.
struct Subsamples {
  glm::ivec2 size() const { return window.size() * factor; }
  size_t IndexOf(int x, int y) const { return static_cast<size_t>(y) * size().x + x; }

  // The window is in texels, each of which has `factor` x `factor` subsamples.
  Rect window;
  int factor = 1;

  // The depth of the nearest surface on each ray. Where there is none it is 0, and the other arrays are
  // unset.
  std::vector<float> front;
  // The depth at which the ray leaves the model.
  std::vector<float> back;
  std::vector<Subsample> surface;
  // This is empty if nothing emits.
  std::vector<std::array<uint16_t, 4>> emission;
  // This is empty unless tags were asked for.
  std::vector<SubsampleTags> tags;
};

}  // namespace kiln
