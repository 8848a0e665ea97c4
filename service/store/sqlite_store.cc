#include "service/store/sqlite_store.h"

#include <chrono>
#include <mutex>
#include <tuple>

#include "service/store/migrations.h"
#include "service/store/sqlite.h"

namespace kiln {
namespace {

using Values = std::initializer_list<Sqlite::Value>;

template <typename T>
std::optional<T> First(std::vector<T> rows) {
  return rows.empty() ? std::nullopt : std::optional<T>(std::move(rows.front()));
}

class SqliteTransaction : public Transaction {
 public:
  SqliteTransaction(Sqlite& database, int64_t now_ms) : database_(database), now_ms_(now_ms) {}

  const absl::Status& status() const { return status_; }
  int64_t NowMs() override { return now_ms_; }

  void InsertJob(JobRecord& job) override {
    const Sqlite::Value key = job.idempotency_key().empty() ? Sqlite::Value(nullptr) : job.idempotency_key();
    Run("INSERT INTO jobs (id, idempotency_key, state, record) VALUES (?, ?, 0, '') RETURNING sequence",
        {job.job().id(), key}, [&](const Sqlite::Row& row) { job.set_sequence(row.Integer(0)); });
    UpdateJob(job);
  }

  void UpdateJob(const JobRecord& job) override {
    Run("UPDATE jobs SET state = ?, record = ? WHERE sequence = ?",
        {int64_t{job.job().state()}, Sqlite::Bytes{job.SerializeAsString()}, job.sequence()});
  }

  std::optional<JobRecord> FindJob(const std::string& id) override {
    return First(Records<JobRecord>("SELECT record FROM jobs WHERE id = ?", {id}));
  }

  std::optional<JobRecord> FindJobByKey(const std::string& idempotency_key) override {
    return First(Records<JobRecord>("SELECT record FROM jobs WHERE idempotency_key = ?", {idempotency_key}));
  }

  std::vector<JobRecord> ListJobs(v1::JobState state, int64_t before_sequence, int limit) override {
    if (state == v1::JOB_STATE_UNSPECIFIED) {
      return Records<JobRecord>("SELECT record FROM jobs WHERE sequence < ? ORDER BY sequence DESC LIMIT ?",
                                {before_sequence, limit});
    }
    return Records<JobRecord>(
        "SELECT record FROM jobs WHERE state = ? AND sequence < ? ORDER BY sequence DESC LIMIT ?",
        {int64_t{state}, before_sequence, limit});
  }

  void PutTask(const JobRecord& job, const TaskRecord& task) override {
    Run("INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (job_id, task) DO UPDATE "
        "SET ready = excluded.ready, priority = excluded.priority, record = excluded.record",
        {task.job_id(), task.index(), task.state() == internal::TASK_STATE_READY ? 1 : 0,
         job.job().options().device(), job.job().options().priority(), job.sequence(),
         Sqlite::Bytes{task.SerializeAsString()}});
  }

  std::optional<TaskRecord> FindTask(const std::string& job_id, int index) override {
    return First(
        Records<TaskRecord>("SELECT record FROM tasks WHERE job_id = ? AND task = ?", {job_id, index}));
  }

  std::vector<TaskRecord> ListTasks(const std::string& job_id, int first_index, int limit) override {
    return Records<TaskRecord>(
        "SELECT record FROM tasks WHERE job_id = ? AND task >= ? ORDER BY task LIMIT ?",
        {job_id, first_index, limit});
  }

  // One index look-up per device, so that tasks for devices that the worker lacks are never scanned.
  std::optional<TaskRecord> NextReadyTask(std::span<const std::string> devices) override {
    std::optional<std::tuple<int64_t, int64_t, int, std::string>> best;
    for (const std::string& device : devices) {
      Run("SELECT -priority, job_sequence, task, job_id FROM tasks WHERE ready = 1 AND device = ? "
          "ORDER BY priority DESC, job_sequence, task LIMIT 1",
          {device}, [&](const Sqlite::Row& row) {
            const std::tuple first(row.Integer(0), row.Integer(1), static_cast<int>(row.Integer(2)),
                                   row.String(3));
            if (!best || first < *best) best = first;
          });
    }
    return best ? FindTask(std::get<3>(*best), std::get<2>(*best)) : std::nullopt;
  }

  void PutLease(const LeaseRecord& lease) override {
    Run("INSERT OR REPLACE INTO leases VALUES (?, ?, ?, ?, ?, ?, ?)",
        {lease.job_id, lease.task, lease.attempt, lease.task_name, lease.worker_id, lease.progress,
         lease.expires_ms});
  }

  void DeleteLease(const std::string& job_id, int task) override {
    Run("DELETE FROM leases WHERE job_id = ? AND task = ?", {job_id, task});
  }

  std::optional<LeaseRecord> FindLease(const std::string& job_id, int task) override {
    return First(Leases("WHERE job_id = ? AND task = ?", {job_id, task}));
  }

  std::vector<LeaseRecord> ListLeases(const std::string& job_id) override {
    return job_id.empty() ? Leases("", {}) : Leases("WHERE job_id = ?", {job_id});
  }

  void AppendLog(const std::string& job_id, const std::string& task, const std::string& text) override {
    Run("INSERT INTO logs (job_id, time_ms, task_name, line) VALUES (?, ?, ?, ?)",
        {job_id, now_ms_, task, text});
  }

  std::vector<v1::LogLine> ReadLog(const std::string& job_id, uint64_t after_sequence, int limit) override {
    std::vector<v1::LogLine> lines;
    Run("SELECT sequence, time_ms, task_name, line FROM logs WHERE job_id = ? AND sequence > ? ORDER BY "
        "sequence LIMIT ?",
        {job_id, static_cast<int64_t>(after_sequence), limit}, [&](const Sqlite::Row& row) {
          v1::LogLine& line = lines.emplace_back();
          line.set_sequence(row.Integer(0));
          line.set_time_unix_ms(row.Integer(1));
          line.set_task(row.String(2));
          line.set_text(row.String(3));
        });
    return lines;
  }

 private:
  void Run(const std::string& sql, Values values,
           const std::function<void(const Sqlite::Row&)>& on_row = {}) {
    if (status_.ok()) status_.Update(database_.Run(sql, values, on_row));
  }

  template <typename Record>
  std::vector<Record> Records(const std::string& sql, Values values) {
    std::vector<Record> records;
    Run(sql, values, [&](const Sqlite::Row& row) {
      if (!records.emplace_back().ParseFromString(row.String(0))) {
        status_.Update(absl::DataLossError("a record in the database is damaged"));
      }
    });
    return status_.ok() ? records : std::vector<Record>();
  }

  std::vector<LeaseRecord> Leases(const std::string& filter, Values values) {
    std::vector<LeaseRecord> leases;
    Run("SELECT job_id, task, attempt, task_name, worker_id, progress, expires_ms FROM leases " + filter,
        values, [&](const Sqlite::Row& row) {
          leases.push_back({row.String(0), static_cast<int>(row.Integer(1)), static_cast<int>(row.Integer(2)),
                            row.String(3), row.String(4), row.Real(5), row.Integer(6)});
        });
    return leases;
  }

  Sqlite& database_;
  int64_t now_ms_;
  absl::Status status_;
};

// One connection does all writing and checkpointing: SQLite 3.40 can corrupt its log when two do.
class SqliteStore : public Store {
 public:
  SqliteStore(std::unique_ptr<Sqlite> database, Clock clock)
      : database_(std::move(database)), clock_(std::move(clock)) {}

  absl::Status Transact(const std::function<absl::Status(Transaction&)>& work) override {
    const std::lock_guard lock(mutex_);
    return database_->InTransaction([&] {
      SqliteTransaction transaction(*database_, clock_());
      absl::Status status = work(transaction);
      return transaction.status().ok() ? status : transaction.status();
    });
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<Sqlite> database_;
  Clock clock_;
};

}  // namespace

int64_t SystemClock() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const Path& file, Clock clock) {
  KILN_ASSIGN_OR_RETURN(std::unique_ptr<Sqlite> database, Sqlite::Open(file));
  KILN_RETURN_IF_ERROR(Migrate(*database, SchemaMigrations()));
  return std::make_unique<SqliteStore>(std::move(database), std::move(clock));
}

}  // namespace kiln
