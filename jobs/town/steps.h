#pragma once

#include "formats/town/town_file.h"
#include "jobs/kit/job.h"
#include "render/painted/journey.h"
#include "render/painted/set.h"

namespace kiln::town {

// Returns the town's own file, and those of its paintings that exist.
std::vector<std::string> FilesOfTown(const std::string& path, const InputTree& inputs);

enum class Needs {
  kAll,
  // Only the structures are kept, and any of their paintings may be missing.
  kProxies,
};

// Reads a town and decodes its paintings. Returns nothing after reporting an error in the input.
absl::StatusOr<std::optional<TownFile>> LoadTown(const std::string& path, Needs needs,
                                                 const InputTree& inputs, Context& context);

// Reports where the route leaves walkable ground, and a painting that does not fit the number of poses.
void CheckTraveller(const TownFile& file, const painted::Journey& journey, Problems& problems);

// Returns a .glb of the whole town but its traveller, with unlit materials, turning sails and a camera for
// each magnet.
absl::StatusOr<std::string> ExportTown(const painted::Set& set, Image ground_map, Context& context);

Validator TownValidator();

}  // namespace kiln::town
