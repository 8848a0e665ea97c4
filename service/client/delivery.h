#pragma once

#include <string>

#include "service/client/backend.h"

namespace kiln {

// Every page of a job's results, as one.
absl::StatusOr<v1::ListResultsResponse> ListAllResults(Backend& backend, const std::string& id);

// Writes a job's files into `folder`, and removes its stale ones. Nothing is replaced until every file has
// arrived and matched its digest. A file that is already right is not touched, so engines do not import it
// again.
absl::Status Deliver(Backend& backend, const v1::ListResultsResponse& results, const Path& folder,
                     const TransferProgress& on_download);

}  // namespace kiln
