// The sizes and import settings that each game engine needs for a heightmap.
#pragma once

#include <string>

#include "formats/document/json_writer.h"
#include "formats/world/manifest.h"
#include "kiln/v1/terrain.pb.h"

namespace kiln::terrain {

// For Unity and Godot, gives the site, or each of its tiles, the nearest size that they take, and keeps its
// width. Warns of a size that divides badly into Unreal's components, or that a plug-in of Godot's would
// crop.
void FitToEngine(v1::TerrainJob::Engine engine, const std::string& manifest, int tiles, Site& site,
                 Problems& problems);

// Returns the distance between vertices in centimetres, without the rounding error of converting from metres.
double QuadCm(const Site& site);

// Returns the settings to type into the engine's importer.
JsonValue ImportSettings(v1::TerrainJob::Engine engine, const World& world);

}  // namespace kiln::terrain
