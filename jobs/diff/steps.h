#pragma once

#include "jobs/kit/job.h"
#include "kiln/v1/diff.pb.h"

namespace kiln::diff {

using Pair = v1::DiffTask::Pair;
using Finding = v1::DiffFindings::Finding;

// The folder of the job's output that holds the page's pictures.
inline constexpr const char* kPicturesFolder = "pictures";

// Matches up the two sides' files. Numbered frames of a folder become one pair, as do a sprite's files.
std::vector<Pair> PairUp(const v1::DiffJob& job, const InputTree& inputs, Problems& problems);

// Returns the pairs of a sprite's files, or else the pair itself.
std::vector<Pair> FilesOf(const Pair& pair);

// Returns whether the two sides have the very same bytes.
bool IsIdentical(const Pair& pair, const InputTree& inputs);

// Makes the finding say that only one side has its subject.
void NoteAlone(const v1::DiffJob& job, bool is_missing, Finding& finding);

// Compares a pair, and writes its pictures if the job has a page. An unreadable file counts as a difference.
// It calls `keep_alive` often, and stops if that returns an error.
absl::StatusOr<Finding> Compare(const v1::DiffJob& job, const Pair& pair, const InputTree& inputs,
                                const std::function<absl::Status()>& keep_alive, OutputTree& outputs);

// Does the same for a sprite. It gives a finding for each clip or other file that differs, or else one that
// is alike.
absl::StatusOr<std::vector<Finding>> CompareSprites(const v1::DiffJob& job, const Pair& pair,
                                                    const InputTree& inputs,
                                                    const std::function<absl::Status()>& keep_alive,
                                                    OutputTree& outputs);

// Returns the sentence that counts the findings.
std::string Tally(const v1::DiffTask& task, const std::vector<Finding>& findings);
const char* NameOf(Finding::Kind kind);
// Returns its subject and the place in that, such as "knight, clip Walk".
std::string TitleOf(const Finding& finding);
// Returns the files that the finding's sprite was baked from, if the task knows them.
std::vector<std::string> SourcesOf(const Finding& finding, const v1::DiffTask& task);

// These two return index.html and summary.md.
std::string PageOf(const v1::DiffTask& task, const std::vector<Finding>& findings);
std::string SummaryOf(const v1::DiffTask& task, const std::vector<Finding>& findings);

}  // namespace kiln::diff
