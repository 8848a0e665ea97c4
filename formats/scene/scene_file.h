// Reads scene.json, which docs/scenes.md describes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/json.h"
#include "formats/problems.h"
#include "render/scene/flip.h"
#include "render/scene/scene.h"

namespace kiln::scene {

// Says where to load one of Scene::figures from.
struct FigureName {
  // The path of a sprite's folder, as the file gives it. It is empty for ground of one colour.
  std::string sprite;
  // The clip to play. It is empty for a still sprite, or to play the first clip.
  std::string clip;
  // The colour of ground that has no sprite.
  glm::vec3 color{0};
  // Where the file first names it.
  Place place;
  Place clip_place;
  // The outfits, layers and skins that it wears, and the colours that it gives to tints.
  std::vector<std::string> wears;
  std::vector<SpriteTint> tints;
  Place wear_place;
  Place tint_place;
  Flip flip;
  Place flip_place;
};

// Something that the scene needs a figure to have, which can be checked only once the figure is loaded.
struct Requirement {
  enum Kind { kVariant, kFacing, kTwin };

  Kind kind;
  int figure;
  int variant;
  Place place;
};

// Says where to load one of Scene::sheets from.
struct SheetName {
  std::string name;
  // Where the file first names it.
  Place place;
};

struct SceneFile {
  // The scene's figures and sheets are left for the caller to load.
  Scene scene;
  std::vector<FigureName> figures;
  std::vector<Requirement> requirements;
  // The folder that holds the sprites, as the file gives it.
  std::string folder;
  Place folder_place;
  std::vector<SheetName> sheets;
  std::string sheet_folder;
  // The size of a cell in the editor that laid it out, if one did.
  std::optional<glm::ivec2> tile_size;
};

// Returns nothing if the file is not a scene. After an error, the result is good only for finding others.
std::optional<SceneFile> ReadSceneFile(std::string_view bytes, const std::string& file, Problems& problems);

// Reads a scene that has been parsed, or that was made from another format.
SceneFile ReadScene(const JsonNode& root, size_t max_ground_layers);

// Returns the paths that a sprite's folder may have, likeliest first, relative to the scene file's folder.
std::vector<std::string> SpriteFolders(const std::string& folder, const std::string& sprite);

}  // namespace kiln::scene
