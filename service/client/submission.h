#pragma once

#include <vector>

#include "jobs/kit/input_list.h"
#include "service/client/transfer.h"

namespace kiln {

// A request for a job, and the files on this machine that hold its inputs.
struct Submission {
  v1::SubmitJobRequest request;
  std::vector<LocalBlob> blobs;
};

// Hashes the listed files into the request's inputs.
absl::Status AddInputs(const InputList& inputs, Submission& submission);

}  // namespace kiln
