// Finds the flipbook sheets that a scene spawns.
#pragma once

#include "formats/scene/scene_file.h"
#include "formats/sheet/folder.h"
#include "jobs/kit/input_list.h"

namespace kiln::scene {

// To a sheet's JSON. People also write the name of either of its files.
std::string ReferenceToSheet(std::string name, const std::string& folder);

// For a scene that has been added. With `folder`, they are looked for there.
void AddSheets(const Path& scene, const SceneFile& file, const std::optional<std::string>& folder,
               InputList& inputs);

struct SheetFiles {
  std::string folder;
  std::string name;
};

// One for each of the file's, unless there is an error.
std::vector<SheetFiles> FindSheets(const std::string& scene, const SceneFile& file,
                                   const std::optional<std::string>& folder, const InputTree& inputs,
                                   Problems& problems);

}  // namespace kiln::scene
