#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// Whether `reference` is a URL, which Kiln never fetches. `file:` and Windows drives count as paths.
bool IsUrl(std::string_view reference);

// The paths that a reference in a file may mean, relative to that file's folder and likeliest first. Writers
// disagree about percent-encoding and slashes, and an absolute path means something only on the machine that
// wrote it, so it is reduced to its file name. None for a URL.
std::vector<std::string> ReferencePaths(std::string_view reference);

inline bool HasWildcards(std::string_view pattern) {
  return pattern.find_first_of("*?") != std::string_view::npos;
}

// The items of lists such as "a, b", less the spaces about them.
std::vector<std::string> SplitAtCommas(const std::vector<std::string>& lists);

// Orders names as people do: "tile2" comes before "tile10".
bool NaturallyBefore(const std::string& a, const std::string& b);

// A glob of paths, relative to the file that holds it.
struct PathGlob {
  explicit PathGlob(std::string_view reference);

  // `*` and `?` stay within a name and skip hidden ones, and `**` is any number of folders. Case is ignored.
  bool Matches(std::string_view path_in_folder) const;
  // Whether it could match something within that subfolder.
  bool MayMatchBelow(std::string_view path_in_folder) const;

  // The start that has no wildcards.
  std::string folder;
  std::vector<std::string> parts;
  // How many folders below that a match may lie.
  size_t depth;

 private:
  // For each number of parts, whether the path can have used up just that many.
  std::vector<bool> Progress(std::string_view path_in_folder) const;
};

// The highest folder that following `relative` from `folder` passes through. A tree must reach up to it, even
// if the path comes down again. Nothing if that is outside the tree.
std::optional<std::string> HighestFolder(std::string_view folder, std::string_view relative);

}  // namespace kiln
