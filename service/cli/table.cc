#include "service/cli/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "base/text.h"
#include "service/process/console.h"

namespace kiln {

void PrintTable(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      line += i + 1 < row.size() ? fmt::format("{:<{}}  ", row[i], widths[i]) : row[i];
    }
    Print("{}\n", Printable(line));
  }
}

std::string LocalTime(int64_t unix_ms, const char* format) {
  const std::time_t seconds = unix_ms / 1000;
  std::tm time{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), format, localtime_r(&seconds, &time));
  return text.data();
}

}  // namespace kiln
