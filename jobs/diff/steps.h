#pragma once

#include "jobs/kit/job.h"
#include "kiln/v1/diff.pb.h"

namespace kiln::diff {

using Pair = v1::DiffTask::Pair;
using Finding = v1::DiffFindings::Finding;

// The folder of the job's output that holds the page's pictures.
inline constexpr const char* kPicturesFolder = "pictures";

// Matches up the two sides' files. Numbered frames of a folder become one pair.
std::vector<Pair> PairUp(const v1::DiffJob& job, const InputTree& inputs, Problems& problems);

// Compares a pair, and writes its pictures if the job has a page. An unreadable file counts as a difference.
// It calls `keep_alive` often, and stops if that returns an error.
absl::StatusOr<Finding> Compare(const v1::DiffJob& job, const Pair& pair, const InputTree& inputs,
                                const std::function<absl::Status()>& keep_alive, OutputTree& outputs);

// Returns the HTML page. `summary` is the sentence that counts the findings.
std::string PageOf(const v1::DiffJob& job, const std::vector<Finding>& findings, const std::string& summary);

}  // namespace kiln::diff
