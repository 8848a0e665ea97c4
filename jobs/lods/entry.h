#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/lods/chain.h"
#include "kiln/v1/lods.pb.h"

namespace kiln::lods {

// Returns the lines of the manifest's [[model]] for each of the job's ids. `job` must have its defaults.
std::vector<std::string> EntryLines(const v1::LodsJob& job, std::span<const Level> levels);

// Returns a distance as the entry has it, which never has an exponent.
std::string DistanceText(double metres);

}  // namespace kiln::lods
