#pragma once

#include <algorithm>

#include "render/bake/sprite.h"
#include "render/bake/subsamples.h"
#include "render/core/camera.h"

namespace kiln {

// Sums some covered subsamples of one texel. Colours and normals are averaged, and heights take their
// extremes.
class TexelSums {
 public:
  // It is inline because it runs for every subsample.
  void Add(const Subsamples& in, size_t i) {
    const auto first_three = [](const auto& values) { return glm::ivec3(values[0], values[1], values[2]); };
    ++count_;
    vanishing_ += in.surface[i].material[3] >> 7;
    albedo_ += first_three(in.surface[i].albedo);
    normal_ += first_three(in.surface[i].normal);
    material_ += first_three(in.surface[i].material);
    if (!in.emission.empty()) emission_ += first_three(in.emission[i]);
    front_ = std::max(front_, in.front[i]);
    back_ = std::min({back_, in.back[i], in.front[i]});
  }

  int count() const { return count_; }
  glm::vec3 Normal(const Camera& camera) const;
  // Returns the texel, which lies at `place` in the camera's window. There must be a subsample.
  SpriteTexel Encode(const Camera& camera, glm::ivec2 place, const SpriteFacts& sprite) const;

 private:
  // shaders/bake_sums.comp has the same layout.
  glm::ivec3 albedo_{0};
  int count_ = 0;
  glm::ivec3 normal_{0};
  int vanishing_ = 0;
  glm::ivec3 material_{0};
  float front_ = 0;
  glm::ivec3 emission_{0};
  float back_ = 1;
};
static_assert(sizeof(TexelSums) == 64);

Grid<TexelSums> SumTexels(const Subsamples& subsamples);

// Makes the texels of the camera's window in one of the sprite's frames. A texel is opaque when at least half
// of its `factor` x `factor` subsamples are covered.
void Reduce(const Grid<TexelSums>& sums, int factor, const Camera& camera, int frame, Sprite& sprite);

}  // namespace kiln
