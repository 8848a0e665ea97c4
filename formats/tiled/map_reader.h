// Reads an isometric map of Tiled's as a scene. docs/tiled.md says what becomes what.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/scene/scene_file.h"
#include "formats/tiled/files.h"

namespace kiln::tiled {

// Reads a map, or else a scene.json, with the promises of ReadSceneFile. `bytes` is not trusted.
std::optional<scene::SceneFile> ReadMapOrScene(std::string_view bytes, const std::string& file,
                                               const MapFiles& files, Problems& problems);

}  // namespace kiln::tiled
