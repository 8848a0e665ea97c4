// Reads and writes vfx.json, the index of a folder's sheets.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kiln {

// Maps the name of each sheet's JSON file to its options, as one line of JSON.
using IndexEntries = std::map<std::string, std::string>;

// Returns no entries if the text is not an index.
IndexEntries ReadSheetIndex(std::string_view index);

// Writes a line for each sheet, which keeps diffs short.
std::string SheetIndexText(const IndexEntries& entries);

}  // namespace kiln
