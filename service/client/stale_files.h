// Works out what a delivery removes: files that Kiln wrote and the job no longer makes, and inputs that the
// job was asked to remove. A file that has changed since is never removed.
#pragma once

#include <map>
#include <vector>

#include "service/client/delivery_record.h"
#include "service/client/source_files.h"

namespace kiln {

struct StaleFile {
  Destination::Location location;
  // The file is removed only if it still has this digest.
  std::string sha256;
};

// The record of each output folder.
using DeliveryRecords = std::map<Path, DeliveryRecord>;

// Enters the job's files in the records of the folders that it writes in, and returns the files to remove.
std::vector<StaleFile> UpdateRecords(const v1::ListResultsResponse& results, const Destination& destination,
                                     const SourceFiles& sources, DeliveryRecords& records);

// Removes the files, and any folders that this empties. Returns how many files it removed.
absl::StatusOr<int> RemoveStaleFiles(const std::vector<StaleFile>& files);

}  // namespace kiln
