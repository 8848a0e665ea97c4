// scene.json, which docs/scenes.md describes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/problems.h"
#include "render/scene/scene.h"

namespace kiln::scene {

// What one of Scene::figures should be loaded from.
struct FigureName {
  // A reference to a sprite's folder. Empty for plain ground.
  std::string sprite;
  // Empty for a still sprite, or for the first clip.
  std::string clip;
  // Of plain ground.
  glm::vec3 color{0};
  // Where it is first named.
  Place place;
  Place clip_place;
};

// A use of a figure that is right only if the figure allows it.
struct Demand {
  enum Kind { kVariant, kFacing, kTwin };

  Kind kind;
  int figure;
  int variant;
  Place place;
};

// What one of Scene::sheets should be loaded from.
struct SheetName {
  std::string name;
  // Where it is first named.
  Place place;
};

struct SceneFile {
  // With no figures or sheets yet.
  Scene scene;
  std::vector<FigureName> figures;
  std::vector<Demand> demands;
  // A reference to where the sprites are.
  std::string folder;
  Place folder_place;
  std::vector<SheetName> sheets;
  std::string sheet_folder;
};

// Nothing if it is not a scene. If `problems` has an error, the result is fit only for finding more.
std::optional<SceneFile> ReadSceneFile(std::string_view bytes, const std::string& file, Problems& problems);

// The paths that a sprite's folder may have, likeliest first, from the folder of the file that names it.
std::vector<std::string> SpriteFolders(const std::string& folder, const std::string& sprite);

}  // namespace kiln::scene
