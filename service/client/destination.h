#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "jobs/kit/outputs.h"

namespace kiln {

// Where a job's files go on this machine.
struct Destination {
  // A place within one of the folders that the user named.
  struct Location {
    Path path() const { return root / below; }

    Path root;
    // The path below `root`, which may be empty.
    std::string below;
  };

  // Returns where a file or folder of the job's output goes, or nothing if the user did not ask for it.
  std::optional<Location> Locate(const std::string& tree_path) const;
  // Returns `folder`, or else the last redirect's target, or "" if there is neither.
  std::string MainFolder() const {
    return folder.empty() && !redirects.empty() ? redirects.back().to : folder;
  }
  // Fails unless each folder that the user named can be written in, or can be made.
  absl::Status CheckWritable() const;

  // Takes all the output that no redirect does. If it is empty, that output is not delivered.
  std::string folder;
  std::vector<OutputRedirect> redirects;
};

// Fails unless files can be written in `folder`, once it has been made.
absl::Status CheckWritable(const Path& folder);

}  // namespace kiln
