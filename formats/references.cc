#include "formats/references.h"

#include <algorithm>
#include <mutex>
#include <sstream>

#include "base/files.h"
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

std::vector<std::string> NameTree::NamesLike(const std::string& folder, const std::string& name) const {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    for (const std::string& each : ListNames(folder)) listing->second.emplace(FoldPath(each), each);
  }
  std::vector<std::string> names;
  for (auto [at, end] = listing->second.equal_range(FoldPath(name)); at != end; ++at)
    names.push_back(at->second);
  return names;
}

std::vector<std::string> NameTree::FindSpellings(const std::string& folder,
                                                 const std::string& relative) const {
  // Links such as "a" and "A" to their own folder would otherwise double the work at every step.
  constexpr size_t kMostSpellings = 16;
  std::vector<std::string> paths = {folder};
  for (const Path& part : Path(relative).lexically_normal()) {
    if (part.empty() || part == ".") continue;
    std::vector<std::string> deeper;
    for (const Path parent : paths) {
      const std::vector<std::string> names = NamesLike(parent, part);
      for (const std::string& name : names) deeper.push_back(parent / name);
      // No listing has "..", and a folder may let one pass without being listed.
      if (names.empty() && Exists(parent / part)) deeper.push_back(parent / part);
    }
    deeper.resize(std::min(deeper.size(), kMostSpellings));
    paths = std::move(deeper);
  }
  return paths;
}

std::optional<NameTree::Found> NameTree::Find(const std::string& folder, const std::string& relative) const {
  // "a/../b" is "b" even if there is no "a", since a job's tree has only the folders that hold its files.
  for (const Path& path : {Path(folder) / relative, folder / Path(relative).lexically_normal()}) {
    if (Exists(path)) return Found{relative, path};
  }
  const std::vector<std::string> paths = FindSpellings(folder, relative);
  return paths.empty() ? std::nullopt : std::optional(Found{relative, paths.front(), paths.size() > 1});
}

std::optional<std::string> NameTree::FindPath(const std::string& folder, const std::string& relative) const {
  const std::optional<Found> found = Find(folder, relative);
  return found && !found->is_ambiguous ? std::optional(found->path) : std::nullopt;
}

std::optional<NameTree::Found> NameTree::FindReference(const std::string& folder,
                                                       std::string_view reference) const {
  for (const std::string& relative : ReferencePaths(reference)) {
    if (std::optional<Found> found = Find(folder, relative)) return found;
  }
  return std::nullopt;
}

std::vector<NameTree::Found> NameTree::FindMatches(const std::string& folder, std::string_view pattern,
                                                   const NameFilter& is_wanted) const {
  const PathGlob glob(pattern);
  std::vector<Found> matches;
  int folders_with_matches = 0;
  const auto search = [&](const std::string& start) {
    const size_t before = matches.size();
    for (const std::string& file : ListFiles(start, glob.depth)) {
      if (glob.Matches(file) && (!is_wanted || is_wanted(file)))
        matches.push_back({JoinPath(glob.folder, file), JoinPath(start, file)});
    }
    if (matches.size() > before) ++folders_with_matches;
  };
  const std::string as_written = JoinPath(folder, glob.folder);
  search(as_written);
  if (!matches.empty()) return matches;
  // A job cannot see a folder of which nothing was sent, so one without matches must count as missing.
  for (const std::string& start : FindSpellings(folder, glob.folder)) {
    if (start != as_written) search(start);
  }
  for (Found& match : matches) match.is_ambiguous = folders_with_matches > 1;
  return matches;
}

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
  for (const Path& part : Path(WithForwardSlashes(reference)).relative_path()) {
    if (parts.empty() && !HasWildcards(part.native())) {
      folder = JoinPath(folder, part.native());
    } else if (part.native().starts_with("**") && part != "**") {
      parts.insert(parts.end(), {"**", FoldPath(part.native().substr(1))});
    } else {
      parts.push_back(FoldPath(part.native()));
    }
  }
  depth = std::ranges::count(parts, "**") > 0 ? SIZE_MAX : parts.size() - 1;
}

bool PathGlob::Matches(std::string_view path_in_folder) const { return Progress(path_in_folder).back(); }

bool PathGlob::MayMatchBelow(std::string_view path_in_folder) const {
  const std::vector<bool> reached = Progress(path_in_folder);
  return std::count(reached.begin(), reached.end() - 1, true) > 0;
}

std::vector<bool> PathGlob::Progress(std::string_view path_in_folder) const {
  std::vector<bool> reached(parts.size() + 1);
  reached[0] = true;
  for (const Path& name : Path(FoldPath(path_in_folder))) {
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
  for (const Path& part : Path(relative).lexically_normal()) {
    if (part == "..") climb += "../";
  }
  return FollowPath(folder, climb);
}

}  // namespace kiln
