#pragma once

#include <array>
#include <optional>

#include "formats/document/json.h"
#include "formats/document/json_writer.h"
#include "render/core/projection.h"

namespace kiln {

// The views that have names, in the order of kViewNames. Any other is an orthographic view at its own angles.
enum class NamedView { kOblique, kDimetric, kIsometric, kSide, kTopDown };
inline constexpr std::array kViewNames = {"oblique", "dimetric", "isometric", "side", "top-down"};

// Returns a named view, with either of its angles replaced. An oblique view that is given a pitch is oblique
// no longer. Angles are rounded to the four decimals that sprite.json keeps.
Projection ProjectionOf(NamedView view, int tile_px, std::optional<double> pitch, std::optional<double> yaw);

// These two handle the keys with which a sprite or a sheet says what view it was baked in.
void WriteProjection(const Projection& projection, JsonValue& json);
Projection ReadProjection(const JsonNode& root);

// Returns words such as "dimetric tiles of 64x32", for a message.
std::string DescribeProjection(const Projection& projection);

}  // namespace kiln
