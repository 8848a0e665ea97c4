#pragma once

#include <optional>
#include <span>
#include <vector>

#include "render/scene/lamp_map.h"

namespace kiln {

// At most this many lamps in view cast shadows: those that are nearest to the view's middle.
inline constexpr int kMaxShadowedLamps = 32;

// Keeps a map for each lamp, of how far each of its rays gets.
class LampShadows {
 public:
  LampShadows(gl::Device& device, const Cels& cels, const Projection& projection, int most_lamps);

  // Returns each light's layer of the texture, or -1 if it has none.
  std::vector<int> Update(std::span<const LitLamp> lights, const SceneState& state);
  const gl::Texture& texture() const { return texture_; }

 private:
  // What a layer holds. It is kept while the lamp and the sprites about it stay as they are.
  struct Layer {
    const Lamp* lamp = nullptr;
    glm::dvec3 position{0};
    // The map with only the sprites that are still, unless a shader makes the maps.
    Grid<uint16_t> still;
    std::vector<SpriteInstance> moving;
  };

  // Returns the shadow casters within the light's reach: the still ones, or else the moving ones.
  std::vector<SpriteInstance> CastersOf(const LitLamp& light, const SceneState& state, bool still) const;
  // Replaces `map` with the shadows of the still casters, on the processor.
  void CastStill(const LitLamp& light, const SceneState& state, Grid<uint16_t>& map) const;
  void UpdateLayer(int index, const LitLamp& light, const SceneState& state);

  Projection projection_;
  std::vector<Layer> layers_;
  std::optional<LampMapShader> shader_;
  Grid<uint16_t> map_;
  gl::Texture texture_;
};

}  // namespace kiln
