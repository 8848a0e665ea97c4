#include "render/scene/lamp_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/parallel.h"
#include "render/core/glsl.h"
#include "render/gl/pass.h"
#include "shaders/uniforms.h"

namespace kiln {
namespace glsl {
namespace {
#include "shaders/lamp_map.glsl"
}  // namespace
}  // namespace glsl

namespace {

using glsl::BinOf, glsl::kLinesPerSide;

// The greatest value of a map means that the ray meets nothing.
constexpr float kFarthestBlock = UINT16_MAX - 1;

constexpr size_t kSolidsPerCacheLine = 64 / sizeof(Solid);

// Where a sprite stands from a lamp, in texels.
struct CasterPlace {
  CasterPlace(const SpriteInstance& instance, const LitLamp& light, const Projection& projection)
      : lamp(projection.ToScreen(light.position) - glm::dvec2(instance.Window().corner())),
        size(instance.cel->solids.size()),
        in_atlas(instance.cel->in_atlas),
        foot(static_cast<float>(instance.z - light.position.z) * static_cast<float>(projection.px_per_unit)) {
  }

  // The lamp's place on the screen, from the cel's corner.
  glm::vec2 lamp;
  glm::ivec2 size;
  glm::ivec2 in_atlas;
  // The height of the sprite's origin above the lamp.
  float foot;
  float unused = 0;
};
static_assert(sizeof(CasterPlace) == 32);

LampShadowsUniforms UniformsOfLamp(const Lamp& lamp, const Projection& projection) {
  const auto px_per_unit = static_cast<float>(projection.px_per_unit);
  return {.reach = glm::min(glm::vec2(ReachOf(lamp, projection)), kFarthestBlock),
          .px_per_unit = px_per_unit,
          .clearance = lamp.size * px_per_unit};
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
  Caster(const Grid<Solid>& solids, const CasterPlace& place, const LampShadowsUniforms& lamp)
      : solids_(solids),
        lamp_(place.lamp),
        reach_(lamp.reach),
        px_per_unit_(lamp.px_per_unit),
        foot_(place.foot),
        clearance_(lamp.clearance) {}

  // The sides are right, left, bottom and top.
  void Cast(int side, Grid<uint16_t>& map) const {
    const int axis = side / 2;
    const float sense = side % 2 == 0 ? 1 : -1;
    const glm::vec2 size(solids_.size());
    const float to_start = -lamp_[axis] * sense;
    const float to_end = (size[axis] - lamp_[axis]) * sense;
    const float near = std::max(std::min(to_start, to_end), 1.0F);
    const float far = std::min(std::max(to_start, to_end), reach_[axis]);
    if (near > far) return;
    // The lines cross the rows at all angles, which the processor cannot foresee.
    for (size_t i = 0; i < solids_.cells.size(); i += kSolidsPerCacheLine)
      __builtin_prefetch(&solids_.cells[i]);
    const float low = -lamp_[1 - axis];
    const float high = size[1 - axis] - lamp_[1 - axis];
    const auto line_at = [](float slope) {
      return static_cast<int>((std::clamp(slope, -1.0F, 1.0F) + 1) * (kLinesPerSide / 2.0F));
    };
    const int last = std::min(line_at(std::max(high / near, high / far)), kLinesPerSide - 1);
    for (int line = line_at(std::min(low / near, low / far)); line <= last; ++line) {
      glm::vec2 stride;
      stride[axis] = sense;
      stride[1 - axis] = glsl::SlopeOf(line);
      const float enter = low / stride[1 - axis];
      const float leave = high / stride[1 - axis];
      Walk(stride, static_cast<int>(std::clamp(std::min(enter, leave), near, far)),
           static_cast<int>(std::clamp(std::max(enter, leave), near, far)),
           LineWriter(&map.at(0, side * kLinesPerSide + line)));
    }
  }

 private:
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
        if (along <= 2 * clearance_ && glsl::IsNearLamp(stride.x * along, stride.y * along, crossed.back[i],
                                                        crossed.front[i], clearance_))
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
  glm::vec2 lamp_;
  glm::vec2 reach_;
  float px_per_unit_;
  float foot_;
  float clearance_;
};

}  // namespace

glm::dvec2 ReachOf(const Lamp& lamp, const Projection& projection) {
  const glm::dvec2 per_tile(projection.tile_width / std::numbers::sqrt2,
                            std::hypot(projection.tile_height / std::numbers::sqrt2, projection.px_per_unit));
  return per_tile * static_cast<double>(lamp.range);
}

glm::ivec2 LampMapSize() { return {glsl::kBins, 4 * kLinesPerSide}; }

void CastOnMap(const LitLamp& light, std::span<const SpriteInstance> casters, const Projection& projection,
               Grid<uint16_t>& map) {
  const LampShadowsUniforms lamp = UniformsOfLamp(*light.lamp, projection);
  // Each side has lines of its own.
  ParallelFor(4, [&](int side) {
    for (const SpriteInstance& instance : casters)
      Caster(instance.cel->solids, {instance, light, projection}, lamp).Cast(side, map);
  });
}

LampMapShader::LampMapShader(gl::Device& device, const Cels& cels)
    : device_(device), solids_("solids", gl::Format::kRg32Float, cels.atlas_size()) {
  for (const Cel& cel : cels.all()) {
    if (cel.window.width > 0) solids_.Upload(cel.solids, {cel.in_atlas, 0});
  }
}

void LampMapShader::Cast(const LitLamp& light, std::span<const SpriteInstance> casters,
                         const Projection& projection, const gl::Texture& maps, int layer) {
  std::vector<CasterPlace> places;
  for (const SpriteInstance& instance : casters) places.emplace_back(instance, light, projection);
  const std::span bytes = std::as_bytes(std::span(places));
  if (!places_ || places_->bytes() < bytes.size())
    places_.emplace("casters", 2 * bytes.size() + sizeof(CasterPlace));
  places_->Write(bytes);
  LampShadowsUniforms lamp = UniformsOfLamp(*light.lamp, projection);
  lamp.caster_count = static_cast<int>(places.size());
  const gl::ComputePass pass(device_, "lamp_shadows");
  pass.Set(lamp);
  pass.Bind({&solids_});
  pass.Bind(0, *places_);
  pass.BindOutput(maps, layer);
  pass.Run({LampMapSize().y, 1});
}

}  // namespace kiln
