#include "render/toon/meadow.h"

#include <glm/geometric.hpp>

#include <array>

#include "base/numbers.h"
#include "image/noise.h"

namespace kiln {
namespace {

// Each ramp has a shade, two tones and its highlight.
constexpr std::array<Rgba, 4> kGrass = {
    {{52, 80, 58, 255}, {62, 94, 62, 255}, {68, 101, 63, 255}, {88, 122, 72, 255}}};
constexpr std::array<Rgba, 4> kEarth = {
    {{76, 72, 60, 255}, {90, 84, 68, 255}, {95, 88, 70, 255}, {116, 108, 88, 255}}};

// The sky, and two ranges of hills from far to near.
constexpr std::array<Rgba, 3> kDistance = {{{74, 96, 116, 255}, {62, 86, 98, 255}, {54, 80, 76, 255}}};

float Noise(glm::vec2 place, uint32_t salt) { return static_cast<float>(ValueNoise(place, salt)); }

// Returns a value that is positive on bare earth. `place` is in tiles from the middle.
float Wear(glm::vec2 place) {
  return 0.42F + 0.5F * Noise(place * 0.9F, 1) + 0.16F * Noise(place * 4.0F, 2) -
         glm::length((place - glm::vec2(0, 0.8F)) / glm::vec2(5.2F, 2.1F));
}

}  // namespace

Image PaintMeadow(glm::ivec2 size, glm::vec2 texels_per_tile) {
  const auto place_of = [&](int x, int y) {
    return glm::vec2(glm::ivec2(x, y) - size / 2) / texels_per_tile;
  };
  Image meadow = GridOf(size, [&](int x, int y) {
    const glm::vec2 place = place_of(x, y);
    const int tone = Noise(place * glm::vec2(0.5F, 0.8F), 3) + 0.25F * Noise(place * 5.0F, 4) > 0.62F ? 2 : 1;
    return Wear(place) < 0 ? kGrass[tone] : kEarth[Wear(place_of(x, y - 1)) < 0 ? 0 : tone];
  });
  for (int y = 2; y + 1 < size.y; ++y) {
    for (int x = 0; x + 2 < size.x; ++x) {
      const uint32_t hash = HashOfPlace(x - size.x / 2, y - size.y / 2, 5);
      if (hash % 170 != 0) continue;
      const bool is_pebble = Wear(place_of(x, y)) >= 0;
      if (is_pebble && hash % 3 != 0) continue;
      const std::array<Rgba, 4>& tones = is_pebble ? kEarth : kGrass;
      for (const int blade : {0, is_pebble ? 1 : 2}) {
        meadow.at(x + blade, y + 1) = tones[0];
        meadow.at(x + blade, y) = tones[3];
      }
      if (!is_pebble) meadow.at(x + (hash >> 20 & 2), y - 1) = tones[3];
    }
  }
  return meadow;
}

Image PaintMeadowFromTheSide(glm::ivec2 size, float texels_per_tile) {
  return GridOf(size, [&](int x, int y) {
    const glm::vec2 place = glm::vec2(x - size.x / 2, size.y / 2 - y) / texels_per_tile;
    const auto ridge = [&](float rate, uint32_t salt) { return Noise({place.x * rate, 0}, salt); };
    if (place.y > 0)
      return kDistance[place.y < 0.3F + 0.9F * ridge(0.45F, 6)   ? 2
                       : place.y < 1.2F + 1.6F * ridge(0.25F, 7) ? 1
                                                                 : 0];
    const float turf = 0.14F + 0.14F * ridge(5, 8);
    if (-place.y < turf) return kGrass[y == size.y / 2 ? 3 : 2];
    return kEarth[-place.y < turf + 0.08F || Noise(place * glm::vec2(1.5F, 3), 9) > 0.7F ? 0 : 1];
  });
}

}  // namespace kiln
