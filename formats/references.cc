#include "formats/references.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "base/text.h"
#include "base/tree_path.h"
#include "base/uri.h"

namespace kiln {
namespace {

bool IsFileUrl(std::string_view text) { return AsciiLower(text.substr(0, 5)) == "file:"; }

bool IsAbsolute(std::string_view path) {
  return path.starts_with('/') || IsFileUrl(path) || (path.size() > 2 && path.substr(1, 2) == ":/");
}

}  // namespace

bool IsUrl(std::string_view reference) {
  const size_t colon = reference.find("://");
  return colon != std::string_view::npos && colon > 1 && colon < reference.find('/') && !IsFileUrl(reference);
}

std::vector<std::string> ReferencePaths(std::string_view reference) {
  std::vector<std::string> paths;
  if (IsUrl(reference)) return paths;
  for (std::string path : {WithForwardSlashes(PercentDecode(reference)), WithForwardSlashes(reference)}) {
    if (IsAbsolute(path)) path = std::string(FileNameOf(path));
    const bool usable = !path.empty() && IsUtf8(path) && path.find('\0') == std::string::npos;
    if (usable && (paths.empty() || paths.front() != path)) paths.push_back(path);
  }
  return paths;
}

std::vector<std::string> SplitAtCommas(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    std::istringstream parts(list);
    for (std::string part; std::getline(parts >> std::ws, part, ',');) {
      part.erase(part.find_last_not_of(' ') + 1);
      if (!part.empty()) items.push_back(part);
    }
  }
  return items;
}

bool NaturallyBefore(const std::string& a, const std::string& b) {
  return strverscmp(a.c_str(), b.c_str()) < 0;
}

PathGlob::PathGlob(std::string_view reference) {
  for (const std::filesystem::path& part :
       std::filesystem::path(WithForwardSlashes(reference)).relative_path()) {
    if (parts.empty() && !HasWildcards(part.native())) {
      folder = JoinPath(folder, part.native());
    } else if (part.native().starts_with("**") && part != "**") {
      parts.insert(parts.end(), {"**", FoldPath(part.native().substr(1))});
    } else {
      parts.push_back(FoldPath(part.native()));
    }
  }
  depth = std::count(parts.begin(), parts.end(), "**") > 0 ? SIZE_MAX : parts.size() - 1;
}

bool PathGlob::Matches(std::string_view path_in_folder) const { return Progress(path_in_folder).back(); }

bool PathGlob::MayMatchBelow(std::string_view path_in_folder) const {
  const std::vector<bool> reached = Progress(path_in_folder);
  return std::count(reached.begin(), reached.end() - 1, true) > 0;
}

std::vector<bool> PathGlob::Progress(std::string_view path_in_folder) const {
  std::vector<bool> reached(parts.size() + 1);
  reached[0] = true;
  for (const std::filesystem::path& name : std::filesystem::path(FoldPath(path_in_folder))) {
    if (name.native().starts_with('.')) return std::vector<bool>(reached.size());
    std::vector<bool> next(reached.size());
    for (size_t i = 0; i < parts.size(); ++i) {
      if (!reached[i]) continue;
      if (parts[i] == "**") next[i] = next[i + 1] = reached[i + 1] = true;
      if (MatchesGlob(parts[i], name.native())) next[i + 1] = true;
    }
    reached = std::move(next);
  }
  return reached;
}

std::optional<std::string> HighestFolder(std::string_view folder, std::string_view relative) {
  std::string climb;
  for (const std::filesystem::path& part : std::filesystem::path(relative).lexically_normal()) {
    if (part == "..") climb += "../";
  }
  return FollowPath(folder, climb);
}

}  // namespace kiln
