// A shadow ray from a lamp lies, on the screen, along a straight line from it. So one walk along that line,
// over the sprites' back and front heights, settles every ray in its plane. Wyman uses the same planes in
// "Voxelized shadow volumes" (2011).
#pragma once

#include <span>
#include <vector>

#include "render/gl/objects.h"
#include "render/scene/director.h"

namespace kiln {

// The most lamps in view that cast shadows. Those nearest to its middle do.
inline constexpr int kMaxShadowedLamps = 32;

// Half the width and height of the ellipse, on the screen, within which a lamp can light anything.
glm::dvec2 ReachOf(const Lamp& lamp, const Projection& projection);

// A map for each lamp, of how far each of its rays gets. shaders/scene_light.frag has their layout.
class LampShadows {
 public:
  LampShadows(const Projection& projection, int most_lamps);

  // Returns each light's layer of the texture, or -1 if it has none.
  std::vector<int> Update(std::span<const Light> lights, const Moment& moment);
  const gl::Texture& texture() const { return texture_; }

 private:
  // What a layer holds. It is kept while the lamp and the sprites about it stay as they are.
  struct Layer {
    const Lamp* lamp = nullptr;
    glm::dvec3 position{0};
    // The map with only the sprites that are still.
    Grid<uint16_t> still;
    std::vector<Piece> moving;
  };

  // Those within the light's reach that are still, or else the others.
  std::vector<Piece> CastersOf(const Light& light, const Moment& moment, bool still) const;
  void Cast(const Light& light, std::span<const Piece> casters, Grid<uint16_t>& map) const;
  void UpdateLayer(int index, const Light& light, const Moment& moment);

  Projection projection_;
  std::vector<Layer> layers_;
  Grid<uint16_t> map_;
  gl::Texture texture_;
};

}  // namespace kiln
