// What each game engine wants of a heightmap.
#pragma once

#include <string>

#include "formats/document/json_writer.h"
#include "jobs/terrain/manifest.h"

namespace kiln::terrain {

enum class Engine { kUnreal, kUnity, kGodot };

std::string NameOf(Engine engine);

// For Unity and Godot, gives the site the nearest size that they take, and keeps its width. Warns of a size
// that divides badly into Unreal's components, or that a plug-in of Godot's would crop.
void FitToEngine(Engine engine, const std::string& manifest, Site& site, Problems& problems);

// The distance between vertices, free of the dust that converting to metres and back leaves.
double QuadCm(const Site& site);

// What to type into the engine's importer.
JsonValue ImportSettings(Engine engine, const World& world);

}  // namespace kiln::terrain
