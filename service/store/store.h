#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "base/non_copyable.h"
#include "base/status.h"
#include "kiln/internal/records.pb.h"
#include "kiln/v1/admin.pb.h"
#include "kiln/v1/workers.pb.h"

namespace kiln {

using internal::JobRecord;
using internal::Lane;
using internal::TaskRecord;

// Returns the milliseconds since 1970.
using Clock = std::function<int64_t()>;
using Digests = std::set<std::string>;

// A job's id, the index of one of its tasks, and the number of an attempt at that.
using LeaseId = std::tuple<std::string, int, int>;

// The state of a running task. It is kept apart from the task's record, since it changes twice a second.
struct LeaseRecord {
  LeaseId id() const { return {job_id, task, attempt}; }

  std::string job_id;
  int task = 0;
  int attempt = 0;
  std::string task_name;
  std::string worker_id;
  std::string worker_name;
  // Identical tasks have the same key. Unless it is empty, only one lease at a time may have it.
  std::string key;
  double progress = 0;
  int64_t expires_ms = 0;
  // The name of the token that claimed it, if there was one.
  std::string holder;
  // What keeps its worker from going on, if anything.
  std::string waiting_for;
};

// A lane that has ready tasks.
struct LaneHead {
  Lane lane;
  // The lane's bytes as they are stored, which may include fields that only a later release knows.
  std::string id;
  int64_t oldest_job = 0;
};

struct WorkerRecord {
  enum Order { kWork, kDrain, kStop };

  v1::Worker worker;
  int64_t heard_ms = 0;
  Order order = kWork;
  // How many tasks in a row it failed that another worker then finished, and when the last was counted.
  int strikes = 0;
  int64_t struck_ms = 0;
  // How many leases it holds.
  int running = 0;
};

enum class BlobState { kStored, kAbsent, kBeingDeleted };

struct CachedResult {
  v1::TaskResult result;
  // The job and the worker that made the result.
  std::string job_id;
  std::string worker_name;
};

// Selects the cached results that match any of these fields.
struct ResultChoice {
  Digests keys;
  // A worker's name, or the part before its colon.
  std::string worker;
  int64_t unused_since_ms = 0;
};

// Reads and writes that take effect together or not at all. Once one fails, the rest do nothing and find
// nothing, and Store::Transact returns that failure; so callers need not check each step.
//
// Others may run at the same time, and each read sees what they have committed. Whoever changes a job, its
// tasks or its log, or adds or deletes a lease, must first lock the job. Text must be UTF-8, with no NUL.
class Transaction : NonCopyable {
 public:
  virtual ~Transaction() = default;

  // Returns the time on the store's own clock, which all of its users share.
  virtual int64_t NowMs() = 0;
  // Wakes the store's listeners, if this commits.
  virtual void Announce() = 0;

  // Touches each table, so that the transaction fails if one cannot be read, or nothing can be written.
  virtual void Probe() = 0;
  // Returns a value that all of the store's users share. The first to ask for it sets it to `initial`.
  virtual std::string Setting(const std::string& name, const std::string& initial) = 0;

  // Adds a job, which is then locked, and sets the record's sequence number.
  virtual void InsertJob(JobRecord& job) = 0;
  virtual void UpdateJob(const JobRecord& job) = 0;
  virtual std::optional<JobRecord> FindJob(const std::string& id) = 0;
  virtual std::optional<JobRecord> LockJob(const std::string& id) = 0;
  virtual std::optional<JobRecord> FindJobByKey(const std::string& idempotency_key) = 0;
  // Returns matching jobs that are no drafts, newest first. The filter's page size and token are ignored.
  virtual std::vector<JobRecord> ListJobs(const v1::ListJobsRequest& filter, int64_t before_sequence,
                                          int limit) = 0;
  virtual int64_t CountJobs(v1::JobState state) = 0;
  virtual int64_t CountUnfinishedJobs(const std::string& owner) = 0;
  // Deletes the job that finished first, with its tasks and log, if that was before `before_ms`. Returns the
  // size of the blobs that it alone held.
  virtual std::optional<int64_t> DeleteOldestJob(int64_t before_ms, bool only_drafts) = 0;

  virtual void PutTask(const JobRecord& job, const TaskRecord& task) = 0;
  virtual void DeleteTasks(const std::string& job_id) = 0;
  virtual std::optional<TaskRecord> FindTask(const std::string& job_id, int index) = 0;
  // Returns tasks in the order of their indices.
  virtual std::vector<TaskRecord> ListTasks(const std::string& job_id, int first_index, int limit) = 0;
  // Returns, for each job, the tasks that wait for an identical task whose lease has ended.
  virtual std::map<std::string, std::vector<int>> ListFreedFollowers() = 0;

  // Returns the lanes that have ready tasks. Its cost does not grow with the tasks in each.
  virtual std::vector<LaneHead> ListLanes() = 0;
  virtual int64_t CountReadyTasks(const std::string& lane_id) = 0;
  // Locks the oldest job in the lane. By the time that it is locked, others may have taken its tasks.
  virtual std::optional<JobRecord> LockFirstJob(const std::string& lane_id) = 0;
  virtual std::vector<TaskRecord> FirstReadyTasks(const std::string& lane_id, const JobRecord& job,
                                                  int limit) = 0;

  // Returns false if another lease has the same key.
  virtual bool AddLease(const LeaseRecord& lease) = 0;
  // Returns false if that attempt has no lease.
  virtual bool RenewLease(const v1::Lease& lease, double progress, const std::string& waiting_for,
                          int64_t expires_ms) = 0;
  virtual void SetPreview(const v1::Lease& lease, const std::string& jpeg) = 0;
  // Returns the preview of the job's first running task that has one, or "".
  virtual std::string FindPreview(const std::string& job_id) = 0;
  virtual void DeleteLease(const std::string& job_id, int task) = 0;
  virtual std::optional<LeaseRecord> FindLease(const std::string& job_id, int task) = 0;
  virtual std::optional<LeaseRecord> FindLeaseByKey(const std::string& key) = 0;
  // Returns one job's leases, or all leases if `job_id` is empty.
  virtual std::vector<LeaseRecord> ListLeases(const std::string& job_id) = 0;

  virtual void AppendLog(const std::string& job_id, const std::string& task, const std::string& text) = 0;
  virtual std::vector<v1::LogLine> ReadLog(const std::string& job_id, uint64_t after_sequence, int limit) = 0;

  virtual void NoteWorker(const v1::Worker& worker) = 0;
  virtual void OrderWorker(const std::string& id, WorkerRecord::Order order) = 0;
  virtual void AddStrike(const std::string& worker_id) = 0;
  virtual void ClearStrikes(const std::string& worker_id) = 0;
  virtual std::vector<WorkerRecord> ListWorkers(int64_t heard_since_ms) = 0;
  virtual void DeleteWorkers(int64_t heard_before_ms) = 0;

  // Caches a result, in place of any with the same key and fingerprint.
  virtual void PutResult(const std::string& key, const CachedResult& cached) = 0;
  // Returns the results under a key, newest first, and marks them as used.
  virtual std::vector<CachedResult> UseResults(const std::string& key) = 0;
  virtual int64_t CountResults(const ResultChoice& choice) = 0;
  virtual void DeleteResults(const ResultChoice& choice) = 0;

  // Enters a blob in the ledger. A blob is garbage when no job holds it and it has not been used lately.
  virtual void AddBlob(const v1::Blob& blob) = 0;
  // Returns the states of those blobs that are in the ledger. One last used before `stale_ms` is marked as
  // used now.
  virtual std::map<std::string, BlobState> UseBlobs(const Digests& digests, int64_t stale_ms) = 0;
  // Makes the job hold those of the blobs that are stored, and returns their sizes.
  virtual std::map<std::string, uint64_t> HoldBlobs(const JobRecord& job, const Digests& digests) = 0;
  virtual int64_t HeldBytes() = 0;
  virtual std::vector<v1::Blob> ListHeldBlobs(int limit) = 0;
  // Marks up to `limit` garbage blobs, in digest order, as being deleted until `until_ms`, and returns them.
  virtual Digests TakeGarbage(int64_t unused_since_ms, const std::string& after_digest, int limit,
                              int64_t until_ms) = 0;
  virtual void MarkBlobsAbsent(const Digests& digests) = 0;
  // Deletes from the ledger those of the blobs that are not stored, and that no job holds.
  virtual void ForgetBlobs(const Digests& digests) = 0;

  // Returns false if a live token has the same name.
  virtual bool AddToken(const std::string& secret_sha256, const v1::Token& token) = 0;
  // Returns false if no live token has that name.
  virtual bool RevokeToken(const std::string& name) = 0;
  // Returns all tokens, keyed by their secrets' digests.
  virtual std::map<std::string, v1::Token> ListTokens() = 0;
};

// Where the queue keeps its state. Safe to call from any thread.
class Store : NonCopyable {
 public:
  virtual ~Store() = default;

  // Runs `work` in a transaction. If this returns OK, the writes are durable. Otherwise none were made,
  // unless the answer to the commit was lost. A full disk gives ResourceExhausted, and a passing failure
  // Unavailable.
  virtual absl::Status Transact(const std::function<absl::Status(Transaction&)>& work) = 0;

  // Like Transact, for `work` that has no failures of its own. Returns what `work` returns, if anything.
  template <typename Work>
  auto Run(const Work& work) {
    using Value = std::invoke_result_t<Work, Transaction&>;
    if constexpr (std::is_void_v<Value>) {
      return Transact([&](Transaction& transaction) {
        std::invoke(work, transaction);
        return absl::OkStatus();
      });
    } else {
      absl::StatusOr<Value> value;
      const absl::Status status = Transact(
          [&](Transaction& transaction) { return (value = std::invoke(work, transaction)).status(); });
      return status.ok() ? std::move(value) : absl::StatusOr<Value>(status);
    }
  }

  // Fails if the store cannot do its work.
  virtual absl::Status Check() {
    return Run([](Transaction& transaction) { transaction.Probe(); });
  }

  // Calls `on_news`, on another thread, after any process calls Announce. It is only a hint, and may miss
  // some. An empty function stops the listening.
  virtual void Listen(std::function<void()> /*on_news*/) {}  // NOLINT(performance-*): overrides keep it.
};

}  // namespace kiln
