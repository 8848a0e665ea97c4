// Reads the keys of a bake.json that are a bake's settings.
#pragma once

#include <string>
#include <vector>

#include "formats/document/json.h"
#include "jobs/bake/manifest.h"

namespace kiln::bake {

// Each key that `node` has replaces that setting, even with an empty list, unless its list adds up.
void ReadSettings(const JsonNode& node, const FindFiles& find_files, v1::BakeSettings& settings);

// Returns the models that a path or glob, which was read from `node`, matches. If there are none, it reports
// that and returns the reference itself, so that the entry's other faults are still found.
std::vector<std::string> FindModels(std::string_view reference, const JsonNode& node,
                                    const FindFiles& find_files);

}  // namespace kiln::bake
