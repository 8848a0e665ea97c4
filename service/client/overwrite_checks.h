// Keeps a job's output from replacing its own inputs. Each refusal is InvalidArgument.
#pragma once

#include <span>

#include "service/client/source_files.h"

namespace kiln {

// Checks the files that the job's command expects it to write, before any work is done.
absl::Status CheckExpectedOutputs(std::span<const ExpectedOutput> outputs, const Destination& destination,
                                  const SourceFiles& sources);

// Checks the files that the job wrote, before delivery. `changed` lists the local paths that would change.
absl::Status CheckResults(const v1::ListResultsResponse& results, std::span<const Path> changed,
                          const Destination& destination, const SourceFiles& sources);

}  // namespace kiln
