// What a delivery removes: files that Kiln wrote and the job no longer makes, and inputs that the job was
// asked to remove. Neither goes if it has changed since.
#pragma once

#include <map>
#include <vector>

#include "service/client/delivery_record.h"
#include "service/client/source_files.h"

namespace kiln {

struct StaleFile {
  Destination::Location location;
  // What it must still hold, to be removed.
  std::string sha256;
};

// By output folder.
using DeliveryRecords = std::map<Path, DeliveryRecord>;

// Enters the job's files in the records of the folders that it writes in, and returns the files to remove.
std::vector<StaleFile> UpdateRecords(const v1::ListResultsResponse& results, const Destination& destination,
                                     const SourceFiles& sources, DeliveryRecords& records);

// Also removes the folders that this empties. Returns how many files went.
absl::StatusOr<int> RemoveStaleFiles(const std::vector<StaleFile>& files);

}  // namespace kiln
