#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "jobs/kit/disk_tree.h"
#include "jobs/kit/reference_rule.h"

namespace kiln {

// Reads a file that has not been added, in order to tell its format. Returns "" if it cannot be read.
std::string Peek(const Path& file);

// Collects the files on the submitter's machine that a job needs, and places each in the job's input tree,
// whose root is the deepest folder that holds them all. A missing file is left for the job to report.
class InputList {
 public:
  struct Input {
    Path location;
    // Why the file cannot be sent, or "" if it can.
    std::string unavailable;
  };

  // References must obey the ReferenceRule for these folders and the user's home folder.
  InputList(const Path& working_folder, const std::vector<Path>& extra_roots);

  // Adds a file that the user named.
  void Add(const Path& file);
  // Adds a file that was found in a folder that the user named, or beside a file. If it is a symbolic link,
  // it counts as a reference from `folder`.
  void AddFound(const Path& folder, const Path& file);
  // Adds the files below a folder that the user named, except those that are hidden or that `is_used`
  // rejects. Returns false if it is not a folder.
  bool AddFolder(const Path& folder, const NameFilter& is_used = nullptr);
  // Returns the paths from `folder` to the files that AddFolder would add, or nothing if it is not a folder.
  std::optional<std::vector<Path>> ListFolder(const Path& folder) const;
  // Lists a file for the job as kNotSent, without sending it, unless AddWithin has reached it through a link.
  void AddName(const Path& file);
  // Does the same for a file that the added file `from` could refer to, and nothing for any other.
  void AddNameNear(const Path& from, const Path& file);
  // Adds a file that must really lie in `folder`. If a link leads out of that, the file is kLeavesFolder.
  void AddWithin(const Path& folder, const Path& relative);

  // Returns whether the file has been added and will be sent.
  bool IsAvailable(const Path& file) const;
  // Reads such a file, so that the caller can look for references in it.
  std::optional<std::string> ContentOf(const Path& file) const;

  // Adds the file that `reference` in the added file `from` means. Returns it if it exists, sendable or not.
  std::optional<Path> AddReference(const Path& from, std::string_view reference);
  // Like AddReference, but the reference may be a PathGlob. Only the matches that `is_used` are added.
  std::vector<Path> AddMatches(const Path& from, std::string_view reference,
                               const NameFilter& is_used = nullptr);
  // Fails if such a glob would miss files, because a folder cannot be read or a link leads nowhere.
  absl::Status CheckInSight(const Path& from, std::string_view reference, const NameFilter& is_used) const;
  // Adds a reference of a format whose paths may also be absolute, or start at the working folder. A job
  // cannot follow those, so a file that was found that way is returned for the spec to name.
  std::optional<Path> AddReferenceOrPath(const Path& from, std::string_view reference);

  // The root moves as files are added, so call the next three only once everything has been.
  std::string TreePathOf(const Path& file) const;
  // Returns every input, by its tree path.
  std::map<std::string, Input> Inputs() const;
  // Returns the tree's root as the user would write it, or "" for the working folder.
  std::string RootForDisplay() const;

  const DiskTree& disk() const { return disk_; }

 private:
  Path Locate(const Path& file) const;
  Path LocationOfAdded(const Path& file) const;
  std::string KeyOf(const Path& file) const;
  // Moves the root up until it holds `folder`.
  void Include(std::string_view folder);
  // Makes the tree reach a file that the user's own path leads to, and returns its key.
  std::string IncludeFolderOf(const Path& file);
  std::optional<Path> AddResolved(const Path& from, const NameTree::Found& found);
  void AddReferred(const Path& from, const std::string& key, const NameTree::Found& found);

  Path working_folder_;
  DiskTree disk_;
  ReferenceRule rule_;
  bool named_absolutely_ = false;
  // The files by their keys. A key is an absolute, normal path without its leading slash.
  std::map<std::string, Input> inputs_;
  // The real paths of the files from AddWithin.
  std::set<Path> link_targets_;
  std::optional<std::string> root_;
};

}  // namespace kiln
