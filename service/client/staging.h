#pragma once

#include <set>
#include <vector>

#include "base/non_copyable.h"
#include "service/store/blob_store.h"

namespace kiln {

// Gathers a delivery's files under temporary names beside their places, so that none appears until all have
// arrived. Unless it is committed, it leaves nothing behind.
//
// While it lasts, a journal in the output folder lists the folders that hold its temporary files, so that the
// next delivery can clear them if this process is killed.
class StagingArea : NonCopyable {
 public:
  // The caller must have `output_folder` locked for as long as this lives.
  explicit StagingArea(Path output_folder);
  ~StagingArea();

  // Makes the folders that files will be added to.
  absl::Status Prepare(const std::set<Path>& folders);
  absl::Status Add(const IncomingBlob& incoming, const Path& path);
  absl::Status Commit();

 private:
  Path journal() const;

  Path output_folder_;
  std::vector<Path> new_folders_;
  std::vector<std::pair<PendingFile, Path>> files_;
};

// Removes the temporary files that no journal lists, once they are too old to be another delivery's.
void ClearAbandonedFiles(const Path& folder);

}  // namespace kiln
