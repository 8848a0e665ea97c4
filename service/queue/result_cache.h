#pragma once

#include <optional>
#include <string>

#include "service/queue/result_store.h"

namespace kiln {

// Finds successful results by a task's spec, its inputs and the build that ran it. Each change of the queue
// uses a ResultCache of its own.
// A result whose files are gone does not count. Asking a remote store about them would keep a transaction's
// locks too long, so Find guesses that they are there. A transaction that made guesses must be rolled back,
// and run again after CheckGuesses.
class ResultCache {
 public:
  explicit ResultCache(ResultStore& results) : results_(results) {}

  static std::string KeyOf(v1::Task task, const std::string& build);

  // Returns the newest result of that build from a device that the task allows, and from `renderer` unless
  // that is empty. The job then holds the result's files.
  std::optional<CachedResult> Find(Transaction& store, const JobRecord& job, const v1::Task& task,
                                   const std::string& build, const std::string& renderer);

  // Returns a file that the blob store lacks, or null. It guesses as Find does.
  const v1::File* FindLost(const google::protobuf::RepeatedPtrField<v1::File>& files);

  bool has_guesses() const { return !guesses_.empty(); }
  // Asks the blob store about the guesses. If it does not answer, the files count as lost, so that the queue
  // goes on and a worker reports the failure.
  void CheckGuesses();
  const absl::Status& failure() const { return failure_; }

  ResultStore& results() { return results_; }

 private:
  ResultStore& results_;
  std::map<std::string, v1::Blob> guesses_;
  // Whether each digest is stored.
  std::map<std::string, bool> checked_;
  absl::Status failure_;
};

}  // namespace kiln
