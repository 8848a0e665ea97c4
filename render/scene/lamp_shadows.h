// A shadow ray from a lamp lies, on the screen, along a straight line from it. So one walk along that line,
// over the sprites' back and front heights, settles every ray in its plane. Wyman uses the same planes in
// "Voxelized shadow volumes" (2011).
#pragma once

#include <span>
#include <vector>

#include "render/gl/objects.h"
#include "render/scene/animator.h"

namespace kiln {

// At most this many lamps in view cast shadows: those that are nearest to the view's middle.
inline constexpr int kMaxShadowedLamps = 32;

// Returns half the width and height of the ellipse, on the screen, within which a lamp can light anything.
glm::dvec2 ReachOf(const Lamp& lamp, const Projection& projection);

// Keeps a map for each lamp, of how far each of its rays gets. shaders/scene_light.frag has their layout.
class LampShadows {
 public:
  LampShadows(const Projection& projection, int most_lamps);

  // Returns each light's layer of the texture, or -1 if it has none.
  std::vector<int> Update(std::span<const LitLamp> lights, const SceneState& state);
  const gl::Texture& texture() const { return texture_; }

 private:
  // What a layer holds. It is kept while the lamp and the sprites about it stay as they are.
  struct Layer {
    const Lamp* lamp = nullptr;
    glm::dvec3 position{0};
    // The map with only the sprites that are still.
    Grid<uint16_t> still;
    std::vector<SpriteInstance> moving;
  };

  // Returns the shadow casters within the light's reach: the still ones, or else the moving ones.
  std::vector<SpriteInstance> CastersOf(const LitLamp& light, const SceneState& state, bool still) const;
  void Cast(const LitLamp& light, std::span<const SpriteInstance> casters, Grid<uint16_t>& map) const;
  void UpdateLayer(int index, const LitLamp& light, const SceneState& state);

  Projection projection_;
  std::vector<Layer> layers_;
  Grid<uint16_t> map_;
  gl::Texture texture_;
};

}  // namespace kiln
