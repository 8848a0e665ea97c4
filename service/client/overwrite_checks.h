// Keeps a job's output off its own inputs. Each refusal is InvalidArgument.
#pragma once

#include <span>

#include "service/client/source_files.h"

namespace kiln {

// Before any work, from what the job's command expects it to write.
absl::Status CheckExpectedOutputs(std::span<const ExpectedOutput> outputs, const Destination& destination,
                                  const SourceFiles& sources);

// Before delivery, from what it did write. `changed` are the paths on this machine whose content would
// change.
absl::Status CheckResults(const v1::ListResultsResponse& results, std::span<const Path> changed,
                          const Destination& destination, const SourceFiles& sources);

}  // namespace kiln
