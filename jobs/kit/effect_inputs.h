// What the kinds that play 3D effects share on the submitter's machine.
#pragma once

#include <functional>

#include "formats/effects/library.h"
#include "jobs/kit/input_list.h"

namespace kiln {

// Adds an effects file, or those of a folder. Of a folder's other JSON, only the names are listed.
void AddEffectFiles(const Path& path, InputList& inputs);

// Returns the keys of the effects that a job will play.
using EffectChooser = std::function<std::vector<std::string>(const EffectLibrary&)>;

// Adds the pictures and models of the chosen effects. `typed` has the paths of effects files that have been
// added. For a file that is missing, the nearest names are listed, so that the job can suggest them.
void AddEffectArt(const EffectFiles& typed, const EffectChooser& choose, InputList& inputs);

// Adds a model or a character table, with the files that it needs.
void AddCharacter(const std::string& file, InputList& inputs);
// Adds only what a character table needs.
void AddModelOfTable(const std::string& table, InputList& inputs);

}  // namespace kiln
