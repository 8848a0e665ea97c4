// Finds the flipbook sheets that a scene spawns.
#pragma once

#include "formats/scene/scene_file.h"
#include "formats/sheet/folder.h"
#include "jobs/kit/input_list.h"

namespace kiln::scene {

// Returns the reference to a sheet's JSON file. The name may already end in .json or .png.
std::string ReferenceToSheet(std::string name, const std::string& folder);

// Adds the sheets of a scene that has been added. If `folder` is given, they are looked for there.
void AddSheets(const Path& scene, const SceneFile& file, const std::optional<std::string>& folder,
               InputList& inputs);

struct SheetFiles {
  std::string folder;
  std::string name;
  // Where the scene names it.
  Place place;
};

// Returns where each of the scene's sheets is, in order. A missing sheet is reported and left out.
std::vector<SheetFiles> FindSheets(const std::string& scene, const SceneFile& file,
                                   const std::optional<std::string>& folder, const InputTree& inputs,
                                   Problems& problems);

// Reports a sheet, or a companion of it, that was baked in another view than the scene's.
void CheckProjection(const Sheet& sheet, const Place& place, const Projection& scenes, Problems& problems);

}  // namespace kiln::scene
