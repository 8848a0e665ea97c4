#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kiln {

// Columns as wide as their widest cell, on standard output.
void PrintTable(const std::vector<std::vector<std::string>>& rows);

// `format` is strftime's.
std::string LocalTime(int64_t unix_ms, const char* format);

}  // namespace kiln
