// A shadow ray from a lamp lies, on the screen, along a straight line from it. So one walk along that line,
// over the sprites' back and front heights, settles every ray in its plane. Wyman uses the same planes in
// "Voxelized shadow volumes" (2011). shaders/lamp_map.glsl has the map's layout.
#pragma once

#include <optional>
#include <span>

#include "render/gl/device.h"
#include "render/gl/objects.h"
#include "render/scene/animator.h"

namespace kiln {

// Returns half the width and height of the ellipse, on the screen, within which a lamp can light anything.
glm::dvec2 ReachOf(const Lamp& lamp, const Projection& projection);

glm::ivec2 LampMapSize();

// Shortens the map's rays that meet the casters.
void CastOnMap(const LitLamp& light, std::span<const SpriteInstance> casters, const Projection& projection,
               Grid<uint16_t>& map);

// Makes the same maps with a compute shader.
class LampMapShader {
 public:
  LampMapShader(gl::Device& device, const Cels& cels);

  // Replaces one layer of `maps`.
  void Cast(const LitLamp& light, std::span<const SpriteInstance> casters, const Projection& projection,
            const gl::Texture& maps, int layer);

 private:
  gl::Device& device_;
  gl::Texture solids_;
  std::optional<gl::StorageBuffer> places_;
};

}  // namespace kiln
