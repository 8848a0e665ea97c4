#include "render/scene/lamp_shadows.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/parallel.h"

namespace kiln {
namespace {

// These two and BinOf are repeated in shaders/scene_light.frag.
constexpr int kLinesPerSide = 256;
constexpr int kBins = 512;

// Orders the rays along one line by their steepness. Both arguments are in texels.
int BinOf(float rise, float distance) {
  return static_cast<int>((rise / (std::abs(rise) + 0.5F * distance) + 1) * (kBins / 2.0F - 0.01F));
}

// Lowers a line's distances over runs of bins, which mostly overlap the run before.
class LineWriter {
 public:
  explicit LineWriter(uint16_t* bins) : bins_(bins) {}

  // Distances must not fall from one call to the next.
  void Block(int first, int end, uint16_t distance) {
    if (first > end_ || end < first_) first_ = end_ = first;
    Lower(first, first_, distance);
    Lower(end_, end, distance);
    first_ = std::min(first_, first);
    end_ = std::max(end_, end);
  }

 private:
  void Lower(int first, int end, uint16_t distance) {
    for (int bin = first; bin < end; ++bin) bins_[bin] = std::min(bins_[bin], distance);
  }

  uint16_t* bins_;
  // These bins are already low enough.
  int first_ = 0;
  int end_ = 0;
};

// The solid texels on a stretch of a line.
struct Crossings {
  static constexpr int kMost = 128;

  std::array<float, kMost> along, back, front;
  std::array<int, kMost> first_bin, last_bin;
};

// Walks a lamp's lines over one sprite. The lines end evenly along the four sides of a square about the lamp,
// and distance is counted along the axis that leads to the side.
class Caster {
 public:
  Caster(const SpriteInstance& instance, const Lamp& lamp, const glm::dvec3& position,
         const Projection& projection)
      : solids_(instance.cel->solids),
        lamp_(projection.ToScreen(position) - glm::dvec2(instance.Window().corner())),
        reach_(ReachOf(lamp, projection)),
        px_per_unit_(static_cast<float>(projection.px_per_unit)),
        foot_(static_cast<float>(instance.z - position.z) * px_per_unit_),
        clearance_(lamp.size * px_per_unit_) {}

  // The sides are right, left, bottom and top.
  void Cast(int side, Grid<uint16_t>& map) const {
    const int axis = side / 2;
    const float sense = side % 2 == 0 ? 1 : -1;
    const glm::vec2 size(solids_.size());
    const float to_start = -lamp_[axis] * sense;
    const float to_end = (size[axis] - lamp_[axis]) * sense;
    const float near = std::max(std::min(to_start, to_end), 1.0F);
    const float far = std::min({std::max(to_start, to_end), reach_[axis], 65534.0F});
    if (near > far) return;
    const float low = -lamp_[1 - axis];
    const float high = size[1 - axis] - lamp_[1 - axis];
    const auto line_at = [](float slope) {
      return static_cast<int>((std::clamp(slope, -1.0F, 1.0F) + 1) * (kLinesPerSide / 2.0F));
    };
    const int last = std::min(line_at(std::max(high / near, high / far)), kLinesPerSide - 1);
    for (int line = line_at(std::min(low / near, low / far)); line <= last; ++line) {
      glm::vec2 stride;
      stride[axis] = sense;
      stride[1 - axis] = (static_cast<float>(line) + 0.5F) / (kLinesPerSide / 2.0F) - 1;
      const float enter = low / stride[1 - axis];
      const float leave = high / stride[1 - axis];
      Walk(stride, static_cast<int>(std::clamp(std::min(enter, leave), near, far)),
           static_cast<int>(std::clamp(std::max(enter, leave), near, far)),
           LineWriter(&map.at(0, side * kLinesPerSide + line)));
    }
  }

 private:
  // Returns whether a solid, given in texels from the lamp, comes within about the lamp's size.
  bool IsNearLamp(glm::vec2 offset, float back, float front) const {
    const float rise = std::clamp(-offset.y / 2, back, front);
    return glm::length(glm::vec3(offset.x, offset.y + rise, rise)) <= clearance_;
  }

  // There are three loops, so that the first has no branch to mispredict and the second is vectorised.
  void Walk(glm::vec2 stride, int near, int far, LineWriter line) const {
    Crossings crossed;
    for (int start = near; start <= far; start += Crossings::kMost) {
      const int count = FindSolids(stride, start, std::min(start + Crossings::kMost - 1, far), crossed);
      for (int i = 0; i < count; ++i) {
        // Heights become texels above the lamp. A little more at the back closes an open surface's seams.
        const float back = crossed.back[i] = foot_ + crossed.back[i] * px_per_unit_ - 0.5F;
        const float front = crossed.front[i] = foot_ + crossed.front[i] * px_per_unit_;
        crossed.first_bin[i] = BinOf(back, crossed.along[i] + std::copysign(0.5F, back));
        crossed.last_bin[i] = BinOf(front, crossed.along[i] - std::copysign(0.5F, front));
      }
      for (int i = 0; i < count; ++i) {
        const float along = crossed.along[i];
        if (along <= 2 * clearance_ && IsNearLamp(stride * along, crossed.back[i], crossed.front[i]))
          continue;
        line.Block(crossed.first_bin[i], crossed.last_bin[i] + 1, static_cast<uint16_t>(along));
      }
    }
  }

  // Lists the solid texels between two distances along a line, and returns how many there are.
  int FindSolids(glm::vec2 stride, int first, int last, Crossings& crossed) const {
    int count = 0;
    for (int distance = first; distance <= last; ++distance) {
      const auto along = static_cast<float>(distance);
      const glm::vec2 at = lamp_ + stride * along;
      const glm::ivec2 texel(at);
      if (at.x < 0 || at.y < 0 || texel.x >= solids_.width || texel.y >= solids_.height) continue;
      const Solid solid = solids_.at(texel);
      crossed.along[count] = along;
      crossed.back[count] = solid.back;
      crossed.front[count] = solid.front;
      count += solid.empty() ? 0 : 1;
    }
    return count;
  }

  const Grid<Solid>& solids_;
  // The lamp's place on the screen, from the corner of `solids_`.
  glm::vec2 lamp_;
  glm::vec2 reach_;
  float px_per_unit_;
  // The sprite's origin, in texels above the lamp.
  float foot_;
  float clearance_;
};

}  // namespace

glm::dvec2 ReachOf(const Lamp& lamp, const Projection& projection) {
  const glm::dvec2 per_tile(projection.tile_width / std::numbers::sqrt2,
                            std::hypot(projection.tile_height / std::numbers::sqrt2, projection.px_per_unit));
  return per_tile * static_cast<double>(lamp.range);
}

LampShadows::LampShadows(const Projection& projection, int most_lamps)
    : projection_(projection),
      layers_(std::clamp(most_lamps, 1, kMaxShadowedLamps)),
      map_(kBins, 4 * kLinesPerSide),
      texture_(gl::Texture::Array("lamp shadows", gl::Format::kR16Uint, map_.size(),
                                  static_cast<int>(layers_.size()))) {}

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

void LampShadows::Cast(const LitLamp& light, std::span<const SpriteInstance> casters,
                       Grid<uint16_t>& map) const {
  // Each side has lines of its own.
  ParallelFor(4, [&](int side) {
    for (const SpriteInstance& instance : casters)
      Caster(instance, *light.lamp, light.position, projection_).Cast(side, map);
  });
}

void LampShadows::UpdateLayer(int index, const LitLamp& light, const SceneState& state) {
  Layer& layer = layers_[index];
  std::vector<SpriteInstance> moving = CastersOf(light, state, /*still=*/false);
  if (layer.lamp != light.lamp || layer.position != light.position) {
    if (layer.lamp == nullptr) layer.still = Grid<uint16_t>(map_.size());
    std::ranges::fill(layer.still.cells, UINT16_MAX);
    Cast(light, CastersOf(light, state, /*still=*/true), layer.still);
  } else if (moving == layer.moving) {
    return;
  }
  Cast(light, moving, map_ = layer.still);
  texture_.Upload(map_, {0, 0, index});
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
