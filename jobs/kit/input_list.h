#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "jobs/kit/reference_rule.h"

namespace kiln {

// The content of a file that has not been added, for telling its format. Empty if it cannot be read.
std::string Peek(const Path& file);

// The files on the submitter's machine that a job needs, and their places in its input tree. The tree's root
// is the deepest folder that holds them all. A file that does not exist is left for the job to report.
class InputList {
 public:
  struct Input {
    Path location;
    // If set, why the file cannot be supplied.
    std::string unavailable;
  };

  using NameFilter = std::function<bool(std::string_view)>;

  // References follow the ReferenceRule for these, and for the user's home folder.
  InputList(const Path& working_folder, const std::vector<Path>& extra_roots);

  // Adds a file that the user named.
  void Add(const Path& file);
  // Adds a file that was found in a folder that the user named, or beside a file. A symbolic link among those
  // counts as a reference from the folder.
  void AddFound(const Path& folder, const Path& file);
  // Adds all below a folder that the user named, but for hidden files. False if it is not a folder.
  // `is_used` may narrow that down, by name.
  bool AddFolder(const Path& folder, const NameFilter& is_used = nullptr);
  // What AddFolder would add, from the folder. Nothing if it is not one.
  std::optional<std::vector<Path>> ListFolder(const Path& folder) const;
  // Adds a file's name alone, as kNotSent, so that a job knows that it is there, unless AddWithin has reached
  // it by a link.
  void AddName(const Path& file);
  // Adds a file that a folder must hold itself. One that a link leads out of it is unavailable, as
  // kLeavesFolder.
  void AddWithin(const Path& folder, const Path& relative);
  // That of an added file, if it may be read, to look for references in.
  std::optional<std::string> ContentOf(const Path& file) const;

  // Adds the file that `reference`, written in the added file `from`, means. Returns it, if there is one.
  std::optional<Path> AddReference(const Path& from, std::string_view reference);
  // The same for a reference that may be a PathGlob. `is_used` may narrow down what a glob matches, by name.
  std::vector<Path> AddMatches(const Path& from, std::string_view reference,
                               const NameFilter& is_used = nullptr);
  // Fails if such a glob would miss files, for a folder that cannot be read or a link that leads nowhere.
  absl::Status CheckInSight(const Path& from, std::string_view reference, const NameFilter& is_used) const;
  // The same for a format whose paths may also be absolute, or start at the working folder. A job cannot
  // follow those, so if the file was found that way, it is returned for the spec to name.
  std::optional<Path> AddReferenceOrPath(const Path& from, std::string_view reference);

  // The rest hold only once everything has been added.
  std::string TreePathOf(const Path& file) const;
  // By tree path.
  std::map<std::string, Input> Inputs() const;
  // The tree's root as the user would write it, or "" for the working folder.
  std::string RootForDisplay() const;

 private:
  Path Locate(const Path& file) const;
  Path LocationOfAdded(const Path& file) const;
  bool IsAvailable(const Path& file) const;
  std::string KeyOf(const Path& file) const;
  void Include(std::string_view folder);
  std::string WhyUnavailableIn(const Path& folder, const Path& location) const;
  void AddReferred(const Path& from, const std::string& key, const Path& location);

  Path working_folder_;
  ReferenceRule rule_;
  bool named_absolutely_ = false;
  // Keys are absolute, normal paths, less the leading slash.
  std::map<std::string, Input> inputs_;
  // Where the files from AddWithin really are.
  std::set<Path> link_targets_;
  std::optional<std::string> root_;
};

}  // namespace kiln
