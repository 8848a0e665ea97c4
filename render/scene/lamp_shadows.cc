#include "render/scene/lamp_shadows.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

namespace kiln {

LampShadows::LampShadows(gl::Device& device, const Cels& cels, const Projection& projection, int most_lamps)
    : projection_(projection),
      layers_(std::clamp(most_lamps, 1, kMaxShadowedLamps)),
      texture_(gl::Texture::Array("lamp shadows", gl::Format::kR16Uint, LampMapSize(),
                                  static_cast<int>(layers_.size()))) {
  if (device.uses_compute_shaders() && most_lamps > 0) shader_.emplace(device, cels);
}

std::vector<SpriteInstance> LampShadows::CastersOf(const LitLamp& light, const SceneState& state,
                                                   bool still) const {
  const glm::ivec2 reach(ReachOf(*light.lamp, projection_));
  const Rect area = Rect::At(glm::ivec2(projection_.ToScreen(light.position)) - reach, 2 * reach);
  std::vector<SpriteInstance> casters;
  for (const SpriteInstance& sprite : state.sprites) {
    if (sprite.casts_shadow && sprite.is_still == still && Overlap(sprite.Window(), area))
      casters.push_back(sprite);
  }
  return casters;
}

void LampShadows::CastStill(const LitLamp& light, const SceneState& state, Grid<uint16_t>& map) const {
  if (map.cells.empty()) map = Grid<uint16_t>(LampMapSize());
  std::ranges::fill(map.cells, UINT16_MAX);
  CastOnMap(light, CastersOf(light, state, /*still=*/true), projection_, map);
}

void LampShadows::UpdateLayer(int index, const LitLamp& light, const SceneState& state) {
  Layer& layer = layers_[index];
  std::vector<SpriteInstance> moving = CastersOf(light, state, /*still=*/false);
  const bool has_moved = layer.lamp != light.lamp || layer.position != light.position;
  if (!has_moved && moving == layer.moving) return;
  if (shader_) {
    std::vector<SpriteInstance> all = CastersOf(light, state, /*still=*/true);
    all.insert(all.end(), moving.begin(), moving.end());
    shader_->Cast(light, all, projection_, texture_, index);
  } else {
    if (has_moved) CastStill(light, state, layer.still);
    if (!moving.empty()) CastOnMap(light, moving, projection_, map_ = layer.still);
    texture_.Upload(moving.empty() ? layer.still : map_, {0, 0, index});
  }
  layer.lamp = light.lamp;
  layer.position = light.position;
  layer.moving = std::move(moving);
}

std::vector<int> LampShadows::Update(std::span<const LitLamp> lights, const SceneState& state) {
  std::vector<size_t> chosen(lights.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  std::erase_if(chosen, [&](size_t i) { return !lights[i].lamp->shadows; });
  if (chosen.size() > layers_.size()) {
    std::ranges::stable_sort(chosen, {}, [&](size_t i) {
      return glm::distance(projection_.ToScreen(lights[i].position), glm::dvec2(state.view.middle()));
    });
    chosen.resize(layers_.size());
  }
  std::vector<int> layers(lights.size(), -1);
  for (int layer = 0; layer < std::ssize(chosen); ++layer) {
    layers[chosen[layer]] = layer;
    UpdateLayer(layer, lights[chosen[layer]], state);
  }
  return layers;
}

}  // namespace kiln
