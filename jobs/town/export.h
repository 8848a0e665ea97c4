#pragma once

#include "jobs/kit/job.h"
#include "render/painted/set.h"

namespace kiln::town {

// Returns a .glb of the whole town but its traveller, with unlit materials, turning sails and a camera for
// each magnet.
absl::StatusOr<std::string> ExportTown(const painted::Set& set, Image ground_map, Context& context);

}  // namespace kiln::town
