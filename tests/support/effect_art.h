#pragma once

#include "render/effects/art.h"
#include "render/effects/shape.h"
#include "render/geometry/pose.h"
#include "tests/support/solids.h"

namespace kiln {

// Returns a ball, or else a flipbook of six discs that fade to their edges and redden from frame to frame.
inline std::shared_ptr<const LayerArt> StandInArt(bool has_model) {
  LayerArt art{.has_alpha = true};
  if (has_model) art.model = std::make_shared<Surface>(PoseAtRest(ModelOf({Sphere({0, 0, 0}, 0.5F, 8)})));
  for (int frame = 0; frame < 6 && !has_model; ++frame) {
    art.frames.push_back(std::make_shared<Image>(GridOf({16, 16}, [&](int x, int y) {
      const auto alpha = static_cast<uint8_t>(std::max(255 - 32 * std::hypot(x - 7.5, y - 7.5), 0.0));
      return Rgba{static_cast<uint8_t>(55 + 40 * frame), static_cast<uint8_t>(16 * x), 200, alpha};
    })));
  }
  return std::make_shared<LayerArt>(std::move(art));
}

// Returns a layer with its shape's defaults, and whatever else it needs in order to draw something.
inline Layer ShowingLayerOf(const ShapeKind& kind, double life) {
  Layer layer = kind.NewLayer();
  layer.cue.life = life;
  if (kind.needs == nullptr && kind.name != "ribbon") return layer;
  layer.art = StandInArt(/*has_model=*/kind.name == "mesh");
  layer.cue.travel = Envelope{{{0, 0}, {1, 1}}};
  layer.dissolve = Envelope::Constant(0.3F);
  return layer;
}

}  // namespace kiln
