#pragma once

#include <string>

#include "formats/document/json_formats.h"
#include "formats/sprite/files.h"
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
inline void AddSpriteFolder(const Path& from, const std::string& folder, InputList& inputs) {
  for (const Path& file : inputs.AddMatches(from, folder + "/**", IsSpriteFile))
    AddDeclaredMaps(file, inputs);
}

}  // namespace kiln
