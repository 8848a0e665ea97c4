// How a path written in one file leads to another. The client follows references on the user's disk to learn
// what to send, and the job follows them again among what was sent. Both use NameTree, so they agree.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// Returns whether a file of this name or relative path is wanted.
using NameFilter = std::function<bool(std::string_view)>;

// A reference as it is written, and the path of the file that holds it.
struct Reference {
  std::string from;
  std::string text;
};

// Finds files in a tree of names. The client implements it as DiskTree, and the job as InputTree. Files made
// on Windows or macOS often name others in the wrong letter case, or with accents of another form, so a path
// that does not exist as written matches those that FoldPath makes equal to it. Several threads may call it
// at once. It remembers each folder that it has listed.
class NameTree {
 public:
  struct Found {
    // The path from the starting folder, in the reference's own letter case.
    std::string relative;
    // The starting folder and the way from it, as the tree spells them. It may hold "..".
    std::string path;
    // Whether other paths fit just as well, so that the reference does not say which it means.
    bool is_ambiguous = false;
  };

  virtual ~NameTree() = default;

  // Finds the file or folder that `reference` means, when it is written in a file of `folder`.
  std::optional<Found> FindReference(const std::string& folder, std::string_view reference) const;

  // Finds the files that a PathGlob in a file of `folder` matches, and that `is_wanted`, in any order.
  std::vector<Found> FindMatches(const std::string& folder, std::string_view pattern,
                                 const NameFilter& is_wanted = nullptr) const;

  // Follows a plain path from `folder`. Returns nothing if it is missing or ambiguous.
  std::optional<std::string> FindPath(const std::string& folder, const std::string& relative) const;

 private:
  // These three are all that a tree supplies. The paths that they are given may hold "." and "..".
  virtual bool Exists(const std::string& path) const = 0;
  // Returns the names of the folder's own files and folders.
  virtual std::vector<std::string> ListNames(const std::string& folder) const = 0;
  // Returns paths from `folder` to its files. It may omit hidden ones, and those over `depth` folders down.
  virtual std::vector<std::string> ListFiles(const std::string& folder, size_t depth) const = 0;

  std::optional<Found> Find(const std::string& folder, const std::string& relative) const;
  // Returns the existing paths that equal `relative` when letter case is ignored.
  std::vector<std::string> FindSpellings(const std::string& folder, const std::string& relative) const;
  std::vector<std::string> NamesLike(const std::string& folder, const std::string& name) const;

  // The names in each folder that has been listed, by FoldPath.
  mutable std::map<std::string, std::multimap<std::string, std::string>> listings_;
};

// Returns whether `reference` is a URL, which Kiln never fetches. `file:` and Windows drives count as paths.
bool IsUrl(std::string_view reference);

// Returns the paths that a reference in a file may mean, relative to that file's folder and likeliest first.
// Writers disagree about percent-encoding and slashes, and an absolute path means something only on the
// machine that wrote it, so it is reduced to its file name. A URL gives none.
std::vector<std::string> ReferencePaths(std::string_view reference);

// Returns the highest folder that following `relative` from `folder` passes through, or nothing if that is
// outside the tree. A tree must reach up to it, even if the path comes down again.
std::optional<std::string> HighestFolder(std::string_view folder, std::string_view relative);

inline bool HasWildcards(std::string_view pattern) {
  return pattern.find_first_of("*?") != std::string_view::npos;
}

// A glob of paths, relative to the file that holds it. `*` and `?` stay within a name and skip hidden ones,
// and `**` is any number of folders. Case is ignored.
struct PathGlob {
  explicit PathGlob(std::string_view reference);

  // Both take a path from `folder`. The second returns whether something within that subfolder could match.
  bool Matches(std::string_view path_in_folder) const;
  bool MayMatchBelow(std::string_view path_in_folder) const;

  // The leading folders, which have no wildcards.
  std::string folder;
  // The rest of the glob, split at its slashes.
  std::vector<std::string> parts;
  // How many folders below `folder` a match may lie.
  size_t depth;

 private:
  // Returns, for each number of parts, whether the path can have used up exactly that many.
  std::vector<bool> Progress(std::string_view path_in_folder) const;
};

// Splits lists such as "a, b" into their items, without the spaces around them.
std::vector<std::string> SplitAtCommas(const std::vector<std::string>& lists);

// Orders names as people do: "tile2" comes before "tile10".
bool NaturallyBefore(const std::string& a, const std::string& b);

}  // namespace kiln
