// The text of a folder's index of sheets.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kiln {

// Each sheet's options as one line of JSON, by the name of their file.
using IndexEntries = std::map<std::string, std::string>;

// Empty if the text is not an index.
IndexEntries ReadSheetIndex(std::string_view index);

// A line for each sheet, which keeps differences short.
std::string SheetIndexText(const IndexEntries& entries);

}  // namespace kiln
