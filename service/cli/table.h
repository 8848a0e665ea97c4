#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kiln {

// Prints rows to standard output, with each column as wide as its widest cell.
void PrintTable(const std::vector<std::vector<std::string>>& rows);

// Formats a time in the local time zone. `format` is as for strftime.
std::string LocalTime(int64_t unix_ms, const char* format);

}  // namespace kiln
