#pragma once

#include <optional>
#include <string>

#include "kiln/v1/task.pb.h"
#include "service/store/blob_store.h"

namespace kiln {

// Successful results, by a task's spec, its inputs and the build that ran it.
class ResultCache {
 public:
  // Look-ups accept only results of `build`.
  ResultCache(BlobStore& blobs, std::string build) : blobs_(blobs), build_(std::move(build)) {}

  // The newest result from a device that the task allows. One whose files are gone does not count.
  std::optional<v1::TaskResult> Find(const v1::Task& task) const;

  // Replaces any result with the same fingerprint. A failure to save costs only a later miss.
  void Remember(const v1::Task& task, const v1::TaskResult& result) const;

 private:
  BlobStore& blobs_;
  std::string build_;
};

}  // namespace kiln
