#include "jobs/sheets/source_names.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/tree_path.h"

namespace kiln::sheets {
namespace {

std::string WithFoldedName(const std::string& path) {
  return JoinPath(FolderOf(path), FoldPath(FileNameOf(path)));
}

}  // namespace

bool MayInclude(std::string_view reference) {
  return HasEnding(reference, ".js") && reference.find_first_of("/\\") != 0 &&
         reference.find(':') == std::string_view::npos;
}

std::string WithoutSecondRow(std::string_view name) {
  return std::string(name.substr(0, name.size() - (name.ends_with(kSecondRow) ? kSecondRow.size() : 0)));
}

std::optional<std::string> SeriesOf(std::string_view stem) {
  if (stem.ends_with(kSecondRow) || stem.ends_with("_r2")) return std::nullopt;
  // As in "walk (12)".
  if (stem.ends_with(')')) stem.remove_suffix(1);
  const size_t digits = stem.find_last_not_of("0123456789") + 1;
  if (digits == stem.size()) return std::nullopt;
  const std::string_view series = stem.substr(0, digits);
  return std::string(series.substr(0, series.find_last_not_of(" _-./(") + 1));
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

Spellings::Spellings(const std::vector<std::string>& files) {
  for (const std::string& file : files) by_folded_name_.emplace(WithFoldedName(file), file);
}

std::string Spellings::Of(const std::string& path) const {
  const auto [first, end] = by_folded_name_.equal_range(WithFoldedName(path));
  return std::distance(first, end) == 1 ? first->second : path;
}

}  // namespace kiln::sheets
