// Reads the layers and lights of an effects file.
#pragma once

#include <functional>

#include "formats/document/json.h"
#include "render/effects/effect.h"

namespace kiln {

// What a layer or a light needs of the file that it is in.
struct LayerSource {
  // Reads a palette, or returns nothing if the node has no value or a wrong one.
  std::function<std::optional<Palette>(const JsonNode&)> read_palette;
  bool is_built_in = false;
};

// Returns nothing for an unknown shape. The layer's "repeat" applies to its effect, so it goes in `repeat`.
std::optional<Layer> ReadLayer(const JsonNode& node, const LayerSource& source, double& repeat);
EffectLight ReadLight(const JsonNode& node, const LayerSource& source);

// Reads the seconds between repeats. 0 means that there are none.
double ReadRepeat(const JsonNode& node, double fallback);

}  // namespace kiln
