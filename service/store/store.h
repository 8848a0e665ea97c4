#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/non_copyable.h"
#include "base/status.h"
#include "kiln/internal/records.pb.h"

namespace kiln {

using internal::JobRecord;
using internal::TaskRecord;

// A running task. Apart from its record, since it changes twice a second.
struct LeaseRecord {
  std::string job_id;
  int task = 0;
  int attempt = 0;
  std::string task_name;
  std::string worker_id;
  double progress = 0;
  int64_t expires_ms = 0;
};

// Reads and writes that take effect together or not at all. Once one fails, the rest do nothing and find
// nothing, and Store::Transact returns that failure; so callers need not check each step.
class Transaction : NonCopyable {
 public:
  virtual ~Transaction() = default;

  // The store's own clock, which all of its users share.
  virtual int64_t NowMs() = 0;

  // Sets the record's sequence.
  virtual void InsertJob(JobRecord& job) = 0;
  virtual void UpdateJob(const JobRecord& job) = 0;
  virtual std::optional<JobRecord> FindJob(const std::string& id) = 0;
  virtual std::optional<JobRecord> FindJobByKey(const std::string& idempotency_key) = 0;
  // Newest first. JOB_STATE_UNSPECIFIED matches every state.
  virtual std::vector<JobRecord> ListJobs(v1::JobState state, int64_t before_sequence, int limit) = 0;

  virtual void PutTask(const JobRecord& job, const TaskRecord& task) = 0;
  virtual std::optional<TaskRecord> FindTask(const std::string& job_id, int index) = 0;
  // By index.
  virtual std::vector<TaskRecord> ListTasks(const std::string& job_id, int first_index, int limit) = 0;
  // The first ready task by priority, then age, among jobs that ask for one of `devices`.
  virtual std::optional<TaskRecord> NextReadyTask(std::span<const std::string> devices) = 0;

  virtual void PutLease(const LeaseRecord& lease) = 0;
  virtual void DeleteLease(const std::string& job_id, int task) = 0;
  virtual std::optional<LeaseRecord> FindLease(const std::string& job_id, int task) = 0;
  // Of one job, or of all if `job_id` is empty.
  virtual std::vector<LeaseRecord> ListLeases(const std::string& job_id) = 0;

  virtual void AppendLog(const std::string& job_id, const std::string& task, const std::string& text) = 0;
  virtual std::vector<v1::LogLine> ReadLog(const std::string& job_id, uint64_t after_sequence, int limit) = 0;
};

// Where the queue keeps its state. Safe to call from any thread.
class Store : NonCopyable {
 public:
  virtual ~Store() = default;

  // Runs `work` as if no other transaction did. When this returns OK, its writes are durable; otherwise there
  // are none. A full disk is ResourceExhausted.
  virtual absl::Status Transact(const std::function<absl::Status(Transaction&)>& work) = 0;
};

}  // namespace kiln
