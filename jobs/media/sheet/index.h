// The text of a folder's index of sheets.
#pragma once

#include <map>
#include <set>
#include <string>

#include "base/files.h"

namespace kiln {

// Each sheet's options as one line of JSON, by the name of their file.
using IndexEntries = std::map<std::string, std::string>;

// A line for each sheet, which keeps differences short.
std::string SheetIndexText(const IndexEntries& entries);

// A job's new `index`, with what other jobs have since entered in the one at `path`. `own` names the files
// that this job wrote.
std::string MergeSheetIndex(std::string_view index, const Path& path, const std::set<std::string>& own);

}  // namespace kiln
