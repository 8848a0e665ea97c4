// The layers and lights of an effects file.
#pragma once

#include <functional>

#include "formats/document/json.h"
#include "render/effects/effect.h"

namespace kiln {

// Gives nothing if the node has no value, or a wrong one.
using PaletteReader = std::function<std::optional<Palette>(const JsonNode&)>;

// Nothing if its kind is unknown. A `repeat` on it is left in `repeat`.
std::optional<Layer> ReadLayer(const JsonNode& node, const PaletteReader& read_palette, double& repeat);
EffectLight ReadLight(const JsonNode& node, const PaletteReader& read_palette);

// 0, or the length of a lap.
double ReadRepeat(const JsonNode& node, double fallback);

}  // namespace kiln
