// Folders of sheets on the submitter's machine.
#pragma once

#include <set>
#include <string>

#include "formats/document/candidate.h"
#include "jobs/kit/input_list.h"

namespace kiln {

enum class SheetParts { kOptions, kAll };

// Adds those parts of the folder's sheets, and only the names of its other JSON and PNG files. The folder
// need not exist.
void AddSheetFolder(const Path& folder, SheetParts parts, InputList& inputs);

// Returns whether a local JSON file is a sheet, an index of sheets, an atlas, or a picture's options file.
bool MayDescribeSheets(const Candidate& candidate);

// Returns a job's new `index`, with what other jobs have since entered in the one at `path`. `own` names the
// files that this job wrote.
std::string MergeSheetIndex(std::string_view index, const Path& path, const std::set<std::string>& own);

}  // namespace kiln
