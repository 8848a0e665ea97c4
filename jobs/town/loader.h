#pragma once

#include "formats/town/town_file.h"
#include "jobs/kit/job.h"
#include "render/painted/journey.h"

namespace kiln::town {

// The town's own file, and those of its paintings that are there.
std::vector<std::string> FilesOfTown(const std::string& path, const InputTree& inputs);

enum class Needs {
  kAll,
  // It keeps only the structures, and any of their paintings may be missing.
  kProxies,
};

// With its pictures. Nothing after an error in the input.
absl::StatusOr<std::optional<TownFile>> LoadTown(const std::string& path, Needs needs,
                                                 const InputTree& inputs, Context& context);

// Says where the route leaves walkable ground, and if the poses are miscounted.
void CheckTraveller(const TownFile& file, const painted::Journey& journey, Problems& problems);

}  // namespace kiln::town
