#include "jobs/sheets/source_names.h"

#include <algorithm>

#include "base/text.h"

namespace kiln::sheets {

bool MayInclude(std::string_view reference) {
  return HasEnding(reference, ".js") && reference.find_first_of("/\\") != 0 &&
         reference.find(':') == std::string_view::npos;
}

std::string WithoutSecondRow(std::string_view name) {
  return std::string(name.substr(0, name.size() - (name.ends_with(kSecondRow) ? kSecondRow.size() : 0)));
}

double NumberOf(std::string_view stem) {
  if (stem.ends_with(')')) stem.remove_suffix(1);
  double number = 0;
  for (const char digit : stem.substr(stem.find_last_not_of("0123456789") + 1))
    number = 10 * number + (digit - '0');
  return number;
}

std::string SequenceName(std::string_view series, std::string_view folder_name) {
  constexpr std::array kVague = {"", "f", "frame", "img", "image"};
  if (std::ranges::find(kVague, AsciiLower(series)) == kVague.end()) return std::string(series);
  return std::string(folder_name.empty() ? "frames" : folder_name);
}

std::vector<std::string> OptionsFilesFor(std::string_view name) {
  return {WithoutSecondRow(name) + ".json", WithoutSecondRow(name).append(kOptionsEnding)};
}

}  // namespace kiln::sheets
