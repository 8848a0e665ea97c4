#pragma once

#include "base/status.h"
#include "kiln/v1/jobs.pb.h"

namespace kiln {

// Fetches every page of a job's results, and merges them. `source` is a Queue or a client's Backend.
template <typename Source>
absl::StatusOr<v1::ListResultsResponse> ListAllResults(Source& source, const std::string& id,
                                                       bool with_inputs = false) {
  v1::ListResultsResponse all;
  v1::ListResultsRequest request;
  request.set_id(id);
  request.set_with_inputs(with_inputs);
  do {
    KILN_ASSIGN_OR_RETURN(const v1::ListResultsResponse page, source.ListResults(request));
    all.MergeFrom(page);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return all;
}

}  // namespace kiln
