#pragma once

#include "service/store/store.h"

namespace kiln {

// Returns one page of Jobs.ListResults, small enough for a client's default message limit.
absl::StatusOr<v1::ListResultsResponse> ReadResultPage(Transaction& store, const JobRecord& job,
                                                       const v1::ListResultsRequest& request);

}  // namespace kiln
