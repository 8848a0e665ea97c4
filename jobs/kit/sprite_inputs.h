#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "formats/document/json_formats.h"
#include "formats/sprite/files.h"
#include "formats/sprite/layer_index.h"
#include "jobs/kit/input_list.h"

namespace kiln {

// If an added file is a sprite.json, adds the maps that only some sprites have.
inline void AddDeclaredMaps(const Path& file, InputList& inputs) {
  if (FoldPath(file.filename().native()) != "sprite.json") return;
  const ParsedCandidate description(file, inputs.ContentOf(file).value_or(""));
  for (const DeclaredMap& map : kDeclaredMaps) {
    if (description.HasKey(map.key)) inputs.AddReference(file, map.file);
  }
}

// Adds a sprite's maps and descriptions, with its twin and its clips. `folder` is a reference from `from`.
inline void AddSpriteFolder(const Path& from, const std::string& folder, InputList& inputs,
                            const NameFilter& is_used = IsSpriteFile) {
  for (const Path& file : inputs.AddMatches(from, folder + "/**", is_used)) AddDeclaredMaps(file, inputs);
}

// Returns a filter for the files of a sprite, by their paths from its folder, that leaves out the layers and
// skins that it does not wear. `index` is the text of its layers.json.
inline NameFilter FilesWorn(const std::string& index, std::span<const std::string> wears) {
  const ParsedCandidate json(kLayerIndex, index);
  const Attire attire = json.root ? ReadLayerIndex(*json.root).Wear(wears) : Attire();
  return [folders = attire.Folders()](std::string_view path) {
    const auto has_it = [&](const std::string& folder) {
      const std::string below = PathBelow(folder, path).value_or("layers/");
      return !below.starts_with("layers/") && !below.starts_with("skins/");
    };
    // The body's own description tells that the folder is a sprite's.
    const bool is_description = FolderOf(path).empty() && HasEnding(path, ".json");
    return IsSpriteFile(path) && (is_description || std::ranges::any_of(folders, has_it));
  };
}

}  // namespace kiln
