#pragma once

#include <optional>
#include <string>

#include "jobs/command.h"
#include "service/client/backend.h"
#include "service/queue/all_results.h"

namespace kiln {

// Where a job's files go on this machine.
struct Destination {
  // For a file or folder of the output tree. Nothing if it is not wanted.
  std::optional<Path> PathOf(const std::string& tree_path) const;
  // `folder`, or else the last detour's. Empty if there is neither.
  std::string MainFolder() const { return folder.empty() && !detours.empty() ? detours.back().to : folder; }

  // May be empty.
  std::string folder;
  std::vector<Detour> detours;
};

// Writes a job's files, and removes its stale ones. Nothing is replaced until every file has
// arrived and matched its digest. A file that is already right is not touched, so engines do not import it
// again.
absl::Status Deliver(Backend& backend, const v1::ListResultsResponse& results, const Destination& destination,
                     const TransferProgress& on_download);

}  // namespace kiln
