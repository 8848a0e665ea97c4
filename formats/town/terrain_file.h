// Reads the "terrain" of a town.json.
#pragma once

#include "formats/town/values.h"

namespace kiln::town {

painted::Terrain ReadTerrain(const JsonNode& node, PictureNames& pictures);

}  // namespace kiln::town
