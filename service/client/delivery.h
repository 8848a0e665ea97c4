// The one place that writes a job's files into a user's folders. docs/jobs.md has its promises.
#pragma once

#include "kiln/internal/batch.pb.h"
#include "service/client/backend.h"
#include "service/client/source_files.h"
#include "service/queue/all_results.h"

namespace kiln {

// Writes a job's files, and removes its stale ones. Nothing is replaced until every file has arrived and
// matched its digest. A file that is already right is not touched, so engines do not import it again. Returns
// FailedPrecondition if it would harm one of `sources`.
absl::StatusOr<internal::Delivered> Deliver(Backend& backend, const v1::ListResultsResponse& results,
                                            const Destination& destination, const SourceFiles& sources,
                                            const TransferProgress& on_download);

}  // namespace kiln
