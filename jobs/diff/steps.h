// The steps of a diff job.
#pragma once

#include "jobs/kit/job.h"
#include "kiln/v1/diff.pb.h"

namespace kiln::diff {

using Pair = v1::DiffTask::Pair;
using Finding = v1::DiffFindings::Finding;

// Of the output tree.
inline constexpr const char* kPicturesFolder = "pictures";

// Matches up the two sides' files. Numbered frames of a folder become one pair.
std::vector<Pair> PairUp(const v1::DiffJob& job, const InputTree& inputs, Problems& problems);

// Writes its pictures for the page too, if the job has one. A file that cannot be read is a difference.
absl::StatusOr<Finding> Compare(const v1::DiffJob& job, const Pair& pair, const InputTree& inputs,
                                const std::function<absl::Status()>& go_on, OutputTree& outputs);

// `summary` counts the findings.
std::string PageOf(const v1::DiffJob& job, const std::vector<Finding>& findings, const std::string& summary);

}  // namespace kiln::diff
