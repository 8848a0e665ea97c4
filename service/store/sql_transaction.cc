// Every query of the store, for both databases. migrations.cc has the tables.
#include "service/store/sql_transaction.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "base/digest.h"
#include "base/text.h"
#include "base/tree_path.h"

namespace kiln {
namespace {

using Bytes = Database::Bytes;
using Row = Database::Row;
using Value = Database::Value;
using Values = Database::Values;

// A result's last use is recorded no more finely than this, so that most hits write nothing.
constexpr int64_t kResultUseMs = 60'000;
constexpr const char* kChosenResults =
    " FROM results WHERE key IN {list} OR worker = ? OR host = ? OR used_ms < ?";

template <typename T>
std::optional<T> First(std::vector<T> rows) {
  return rows.empty() ? std::nullopt : std::optional<T>(std::move(rows.front()));
}

Value NullIfEmpty(const std::string& text) { return text.empty() ? Value(nullptr) : text; }

// Returns the digests as a JSON array, for {list}. They need no escapes.
std::string ListOf(const Digests& digests) {
  return digests.empty() ? "[]" : fmt::format(R"(["{}"])", fmt::join(digests, R"(",")"));
}

// Escapes text for a LIKE pattern whose escape is !.
std::string EscapedForLike(const std::string& text) {
  return absl::StrReplaceAll(text, {{"%", "!%"}, {"_", "!_"}, {"!", "!!"}});
}

// Every form of this takes the same values. A filter that is not set has a clause that is always true, for
// which no index is chosen.
std::string ListJobsQuery(bool by_state, const std::string& owner, bool by_kind) {
  // This is a range of both columns, so that no plan walks the primary key past jobs in other states.
  const char* range = by_state ? "state >= ? AND (state, sequence) < (?, ?)"
                               : "0 = CAST(? AS BIGINT) + CAST(? AS BIGINT) AND sequence < ?";
  // An older daemon folds no owner. Its rows are still found by a name whose other letters are as typed.
  const bool is_ascii = FoldPath(owner) == AsciiLower(owner);
  const char* by_owner = owner.empty() ? "'' IN (?, ?)"
                         : is_ascii    ? "COALESCE(folded_owner, LOWER(owner)) = ? AND '' <> ?"
                                       : "(folded_owner = ? OR owner = ?)";
  return fmt::format(
      "SELECT record FROM jobs WHERE {} AND draft = 0 AND {} AND {} = ? "
      "AND (lower_title LIKE ? ESCAPE '!' OR lower_title LIKE ? ESCAPE '!' OR id LIKE ? ESCAPE '!') "
      "ORDER BY {} LIMIT ?",
      range, by_owner, by_kind ? "kind" : "''", by_state ? "state DESC, sequence DESC" : "sequence DESC");
}

class SqlTransaction : public Transaction {
 public:
  SqlTransaction(Database& database, int64_t now_ms) : database_(database), now_ms_(now_ms) {}

  const absl::Status& status() const { return status_; }
  bool has_news() const { return has_news_; }
  int64_t NowMs() override { return now_ms_; }
  void Announce() override { has_news_ = true; }

  void Probe() override {
    for (const char* table :
         {"jobs", "tasks", "leases", "logs", "workers", "results", "blobs", "holds", "tokens"})
      Run(std::string("SELECT * FROM ") + table + " LIMIT 1", {});
    Run("DELETE FROM settings WHERE name = ''", {});
  }

  std::string Setting(const std::string& name, const std::string& initial) override {
    std::string value;
    Run("INSERT INTO settings (name, value) VALUES (?, ?) ON CONFLICT DO NOTHING", {name, initial});
    Run("SELECT value FROM settings WHERE name = ?", {name}, [&](const Row& row) { value = row.String(0); });
    return value;
  }

  void InsertJob(JobRecord& job) override {
    job.set_sequence(Number(
        "INSERT INTO jobs (id, idempotency_key, owner, folded_owner, kind, lower_title, draft, state, "
        "record) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?) RETURNING sequence",
        {job.job().id(), NullIfEmpty(job.idempotency_key()), job.job().owner(), FoldPath(job.job().owner()),
         job.job().kind(), FoldPath(job.job().title()), int64_t{job.job().draft()}, Bytes{}}));
  }

  void UpdateJob(const JobRecord& job) override {
    const int64_t finished_ms = job.job().finished_unix_ms();
    Run("UPDATE jobs SET state = ?, finished_ms = ?, record = ? WHERE sequence = ?",
        {int64_t{job.job().state()}, finished_ms > 0 ? Value(finished_ms) : nullptr,
         Bytes{job.SerializeAsString()}, job.sequence()});
  }

  std::optional<JobRecord> FindJob(const std::string& id) override {
    return First(Records<JobRecord>("SELECT record FROM jobs WHERE id = ?", {id}));
  }

  std::optional<JobRecord> LockJob(const std::string& id) override {
    return First(Records<JobRecord>("SELECT record FROM jobs WHERE id = ? {lock}", {id}));
  }

  std::optional<JobRecord> FindJobByKey(const std::string& idempotency_key) override {
    return First(Records<JobRecord>("SELECT record FROM jobs WHERE idempotency_key = ?", {idempotency_key}));
  }

  std::vector<JobRecord> ListJobs(const v1::ListJobsRequest& filter, int64_t before_sequence,
                                  int limit) override {
    constexpr size_t kLeastIdDigits = 4;
    const int64_t state = filter.state();
    const std::string owner = Printable(filter.owner());
    const std::string kind = Printable(filter.kind());
    const std::string part = EscapedForLike(Printable(filter.title()));
    // An older daemon folds only the ASCII letters of a title, so each is looked for in both forms.
    return Records<JobRecord>(
        ListJobsQuery(state != 0, owner, !kind.empty()),
        {state, state, before_sequence, FoldPath(owner), owner, kind, '%' + FoldPath(part) + '%',
         '%' + AsciiLower(part) + '%', part.size() < kLeastIdDigits ? "" : AsciiLower(part) + '%', limit});
  }

  int64_t CountJobs(v1::JobState state) override {
    return Number("SELECT COUNT(*) FROM jobs WHERE state = ?", {int64_t{state}});
  }

  int64_t CountUnfinishedJobs(const std::string& owner) override {
    return Number("SELECT COUNT(*) FROM jobs WHERE owner = ? AND finished_ms IS NULL", {owner});
  }

  std::optional<int64_t> DeleteOldestJob(int64_t before_ms, bool only_drafts) override {
    const int64_t job = Number(
        fmt::format("SELECT sequence FROM jobs WHERE finished_ms < ? {}ORDER BY finished_ms LIMIT 1 {{take}}",
                    only_drafts ? "AND draft = 1 " : ""),
        {before_ms});
    if (job == 0) return std::nullopt;
    const int64_t bytes = Number(
        "SELECT CAST(SUM(size) AS BIGINT) FROM holds own JOIN blobs USING (sha256) WHERE job_sequence = ? "
        "AND NOT EXISTS (SELECT 1 FROM holds other "
        "WHERE other.sha256 = own.sha256 AND other.job_sequence <> own.job_sequence)",
        {job});
    Run("DELETE FROM jobs WHERE sequence = ?", {job});
    return bytes;
  }

  void PutTask(const JobRecord& job, const TaskRecord& task) override {
    // The letter keeps even the default lane's id from being empty.
    const std::string lane = 'L' + task.lane().SerializeAsString();
    Run("INSERT INTO tasks (job_id, task, job_sequence, lane, followed_key, record) "
        "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (job_id, task) DO UPDATE "
        "SET lane = excluded.lane, followed_key = excluded.followed_key, record = excluded.record",
        {task.job_id(), task.index(), job.sequence(), task.has_lane() ? Value(Bytes{lane}) : nullptr,
         NullIfEmpty(task.followed_key()), Bytes{task.SerializeAsString()}});
  }

  void DeleteTasks(const std::string& job_id) override {
    Run("DELETE FROM tasks WHERE job_id = ?", {job_id});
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

  std::map<std::string, std::vector<int>> ListFreedFollowers() override {
    std::map<std::string, std::vector<int>> freed;
    Run("SELECT job_id, task FROM tasks WHERE followed_key IS NOT NULL "
        "AND NOT EXISTS (SELECT 1 FROM leases WHERE key = followed_key)",
        {}, [&](const Row& row) { freed[row.String(0)].push_back(static_cast<int>(row.Integer(1))); });
    return freed;
  }

  // Hops through the index from one lane to the next.
  std::vector<LaneHead> ListLanes() override {
    std::vector<LaneHead> heads;
    Run("WITH RECURSIVE lanes (id) AS ("
        "  SELECT (SELECT lane FROM tasks WHERE lane IS NOT NULL ORDER BY lane LIMIT 1) UNION ALL "
        "  SELECT (SELECT lane FROM tasks WHERE lane > id ORDER BY lane LIMIT 1) "
        "FROM lanes WHERE id IS NOT NULL) "
        "SELECT id, (SELECT job_sequence FROM tasks WHERE lane = id ORDER BY job_sequence LIMIT 1) "
        "FROM lanes WHERE id IS NOT NULL",
        {}, [&](const Row& row) {
          heads.push_back({Parsed<Lane>(row.String(0).substr(1)), row.String(0), row.Integer(1)});
        });
    return heads;
  }

  int64_t CountReadyTasks(const std::string& lane_id) override {
    return Number("SELECT COUNT(*) FROM tasks WHERE lane = ?", {Bytes{lane_id}});
  }

  std::optional<JobRecord> LockFirstJob(const std::string& lane_id) override {
    return First(Records<JobRecord>(
        "SELECT record FROM jobs WHERE sequence = "
        "(SELECT job_sequence FROM tasks WHERE lane = ? ORDER BY job_sequence LIMIT 1) {lock}",
        {Bytes{lane_id}}));
  }

  std::vector<TaskRecord> FirstReadyTasks(const std::string& lane_id, const JobRecord& job,
                                          int limit) override {
    return Records<TaskRecord>(
        "SELECT record FROM tasks WHERE lane = ? AND job_sequence = ? ORDER BY task LIMIT ?",
        {Bytes{lane_id}, job.sequence(), limit});
  }

  bool AddLease(const LeaseRecord& lease) override {
    return Yields(
        "INSERT INTO leases (job_id, task, attempt, task_name, worker_id, worker_name, key, progress, "
        "expires_ms, holder) VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?, ?) ON CONFLICT (key) DO NOTHING RETURNING 1",
        {lease.job_id, lease.task, lease.attempt, lease.task_name, lease.worker_id, lease.worker_name,
         NullIfEmpty(lease.key), lease.expires_ms, lease.holder});
  }

  bool RenewLease(const v1::Lease& lease, double progress, const std::string& waiting_for,
                  int64_t expires_ms) override {
    return Yields(
        "UPDATE leases SET progress = ?, waiting_for = ?, expires_ms = ? "
        "WHERE job_id = ? AND task = ? AND attempt = ? RETURNING 1",
        {progress, waiting_for, expires_ms, lease.job_id(), lease.task(), lease.attempt()});
  }

  void SetPreview(const v1::Lease& lease, const std::string& jpeg) override {
    Run("UPDATE leases SET preview = ? WHERE job_id = ? AND task = ? AND attempt = ?",
        {Bytes{jpeg}, lease.job_id(), lease.task(), lease.attempt()});
  }

  std::string FindPreview(const std::string& job_id) override {
    std::string jpeg;
    Run("SELECT preview FROM leases WHERE job_id = ? AND preview IS NOT NULL ORDER BY task LIMIT 1", {job_id},
        [&](const Row& row) { jpeg = row.String(0); });
    return jpeg;
  }

  void DeleteLease(const std::string& job_id, int task) override {
    Run("DELETE FROM leases WHERE job_id = ? AND task = ?", {job_id, task});
  }

  std::optional<LeaseRecord> FindLease(const std::string& job_id, int task) override {
    return First(Leases("WHERE job_id = ? AND task = ?", {job_id, task}));
  }

  std::optional<LeaseRecord> FindLeaseByKey(const std::string& key) override {
    return First(Leases("WHERE key = ?", {key}));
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
    Run("SELECT sequence, time_ms, task_name, line FROM logs WHERE job_id = ? AND sequence > ? "
        "ORDER BY sequence LIMIT ?",
        {job_id, static_cast<int64_t>(after_sequence), limit}, [&](const Row& row) {
          v1::LogLine& line = lines.emplace_back();
          line.set_sequence(row.Integer(0));
          line.set_time_unix_ms(row.Integer(1));
          line.set_task(row.String(2));
          line.set_text(row.String(3));
        });
    return lines;
  }

  void NoteWorker(const v1::Worker& worker) override {
    Run("INSERT INTO workers (id, heard_ms, record) VALUES (?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET heard_ms = excluded.heard_ms",
        {worker.id(), now_ms_, Bytes{worker.SerializeAsString()}});
  }

  void OrderWorker(const std::string& id, WorkerRecord::Order order) override {
    Run("UPDATE workers SET ordered = ? WHERE id = ?", {int64_t{order}, id});
  }

  void AddStrike(const std::string& worker_id) override {
    Run("UPDATE workers SET strikes = strikes + 1, struck_ms = ? WHERE id = ?", {now_ms_, worker_id});
  }

  void ClearStrikes(const std::string& worker_id) override {
    Run("UPDATE workers SET strikes = 0 WHERE id = ?", {worker_id});
  }

  std::vector<WorkerRecord> ListWorkers(int64_t heard_since_ms) override {
    std::map<std::string, int64_t> running;
    Run("SELECT worker_id, COUNT(*) FROM leases GROUP BY worker_id", {},
        [&](const Row& row) { running[row.String(0)] = row.Integer(1); });
    std::vector<WorkerRecord> workers;
    Run("SELECT record, heard_ms, ordered, strikes, struck_ms, id FROM workers WHERE heard_ms >= ? "
        "ORDER BY id",
        {heard_since_ms}, [&](const Row& row) {
          workers.push_back({Parsed<v1::Worker>(row.String(0)), row.Integer(1),
                             static_cast<WorkerRecord::Order>(row.Integer(2)),
                             static_cast<int>(row.Integer(3)), row.Integer(4),
                             static_cast<int>(running[row.String(5)])});
        });
    return workers;
  }

  void DeleteWorkers(int64_t heard_before_ms) override {
    Run("DELETE FROM workers WHERE heard_ms < ?", {heard_before_ms});
  }

  void PutResult(const std::string& key, const CachedResult& cached) override {
    const std::string& worker = cached.worker_name;
    Run("INSERT INTO results (key, fingerprint, job_id, worker, host, made_ms, used_ms, record) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key, fingerprint) DO UPDATE "
        "SET job_id = excluded.job_id, worker = excluded.worker, host = excluded.host, "
        "made_ms = excluded.made_ms, used_ms = excluded.used_ms, record = excluded.record",
        {key, DigestOf(cached.result.fingerprint().SerializeAsString()), cached.job_id, worker,
         worker.substr(0, worker.rfind(':')), now_ms_, now_ms_, Bytes{cached.result.SerializeAsString()}});
  }

  std::vector<CachedResult> UseResults(const std::string& key) override {
    std::vector<CachedResult> results;
    bool is_stale = false;
    Run("SELECT record, job_id, worker, used_ms FROM results WHERE key = ? ORDER BY made_ms DESC", {key},
        [&](const Row& row) {
          results.push_back({Parsed<v1::TaskResult>(row.String(0)), row.String(1), row.String(2)});
          is_stale = is_stale || row.Integer(3) < now_ms_ - kResultUseMs;
        });
    if (is_stale) {
      Run("UPDATE results SET used_ms = ? WHERE (key, fingerprint) IN (SELECT key, fingerprint FROM results "
          "WHERE key = ? {take})",
          {now_ms_, key});
    }
    return results;
  }

  int64_t CountResults(const ResultChoice& choice) override {
    return Number(std::string("SELECT COUNT(*)") + kChosenResults,
                  {ListOf(choice.keys), NullIfEmpty(choice.worker), NullIfEmpty(choice.worker),
                   choice.unused_since_ms});
  }

  void DeleteResults(const ResultChoice& choice) override {
    Run(std::string("DELETE") + kChosenResults, {ListOf(choice.keys), NullIfEmpty(choice.worker),
                                                 NullIfEmpty(choice.worker), choice.unused_since_ms});
  }

  void AddBlob(const v1::Blob& blob) override {
    Run("INSERT INTO blobs (sha256, size, used_ms) VALUES (?, ?, ?) "
        "ON CONFLICT (sha256) DO UPDATE SET absent_ms = NULL",
        {blob.sha256(), static_cast<int64_t>(blob.size_bytes()), now_ms_});
  }

  std::map<std::string, BlobState> UseBlobs(const Digests& digests, int64_t stale_ms) override {
    std::map<std::string, BlobState> states;
    Digests stale;
    const auto note = [&](const Row& row) {
      const int64_t absent_ms = row.Integer(1);
      states[row.String(0)] = absent_ms == 0        ? BlobState::kStored
                              : absent_ms > now_ms_ ? BlobState::kBeingDeleted
                                                    : BlobState::kAbsent;
    };
    Run("SELECT sha256, absent_ms, used_ms FROM blobs WHERE sha256 IN {list}", {ListOf(digests)},
        [&](const Row& row) { row.Integer(2) < stale_ms ? void(stale.insert(row.String(0))) : note(row); });
    if (stale.empty()) return states;
    Run("UPDATE blobs SET used_ms = ? WHERE sha256 IN {list} RETURNING sha256, absent_ms",
        {now_ms_, ListOf(stale)}, note);
    return states;
  }

  std::map<std::string, uint64_t> HoldBlobs(const JobRecord& job, const Digests& digests) override {
    std::map<std::string, uint64_t> sizes;
    if (digests.empty()) return sizes;
    Run("SELECT sha256, size FROM blobs WHERE sha256 IN {list} AND absent_ms IS NULL {keep}",
        {ListOf(digests)}, [&](const Row& row) { sizes[row.String(0)] = row.Integer(1); });
    Run("INSERT INTO holds (job_sequence, sha256) SELECT CAST(? AS BIGINT), sha256 FROM blobs WHERE sha256 "
        "IN {list} AND absent_ms IS NULL ON CONFLICT DO NOTHING",
        {job.sequence(), ListOf(digests)});
    return sizes;
  }

  int64_t HeldBytes() override {
    return Number(
        "SELECT CAST(SUM(size) AS BIGINT) FROM blobs "
        "WHERE EXISTS (SELECT 1 FROM holds WHERE holds.sha256 = blobs.sha256)",
        {});
  }

  std::vector<v1::Blob> ListHeldBlobs(int limit) override {
    std::vector<v1::Blob> blobs;
    Run("SELECT sha256, size FROM holds JOIN blobs USING (sha256) ORDER BY job_sequence DESC LIMIT ?",
        {limit}, [&](const Row& row) {
          blobs.emplace_back().set_sha256(row.String(0));
          blobs.back().set_size_bytes(row.Integer(1));
        });
    return blobs;
  }

  Digests TakeGarbage(int64_t unused_since_ms, const std::string& after_digest, int limit,
                      int64_t until_ms) override {
    const std::string unheld = " AND NOT EXISTS (SELECT 1 FROM holds WHERE holds.sha256 = blobs.sha256) ";
    Digests locked;
    Run("SELECT sha256 FROM blobs WHERE sha256 > ? AND used_ms < ? AND COALESCE(absent_ms, 0) <= ?" + unheld +
            "ORDER BY sha256 LIMIT ? {take}",
        {after_digest, unused_since_ms, now_ms_, limit},
        [&](const Row& row) { locked.insert(row.String(0)); });
    // Asked again now that they are locked, as a hold may have slipped in.
    Digests taken;
    Run("UPDATE blobs SET absent_ms = ? WHERE sha256 IN {list}" + unheld + "RETURNING sha256",
        {until_ms, ListOf(locked)}, [&](const Row& row) { taken.insert(row.String(0)); });
    return taken;
  }

  void MarkBlobsAbsent(const Digests& digests) override {
    Run("UPDATE blobs SET absent_ms = 1 WHERE sha256 IN {list}", {ListOf(digests)});
  }

  void ForgetBlobs(const Digests& digests) override {
    Run("DELETE FROM blobs WHERE sha256 IN {list} AND absent_ms IS NOT NULL "
        "AND NOT EXISTS (SELECT 1 FROM holds WHERE holds.sha256 = blobs.sha256)",
        {ListOf(digests)});
  }

  bool AddToken(const std::string& secret_sha256, const v1::Token& token) override {
    return Yields(
        "INSERT INTO tokens (sha256, name, role, created_ms) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING "
        "RETURNING 1",
        {secret_sha256, token.name(), int64_t{token.role()}, now_ms_});
  }

  bool RevokeToken(const std::string& name) override {
    return Yields("UPDATE tokens SET revoked_ms = ? WHERE name = ? AND revoked_ms IS NULL RETURNING 1",
                  {now_ms_, name});
  }

  std::map<std::string, v1::Token> ListTokens() override {
    std::map<std::string, v1::Token> tokens;
    Run("SELECT sha256, name, role, created_ms, revoked_ms FROM tokens", {}, [&](const Row& row) {
      v1::Token& token = tokens[row.String(0)];
      token.set_name(row.String(1));
      token.set_role(static_cast<v1::Role>(row.Integer(2)));
      token.set_created_unix_ms(row.Integer(3));
      token.set_revoked_unix_ms(row.Integer(4));
    });
    return tokens;
  }

 private:
  void Run(const std::string& sql, Values values, const Database::OnRow& on_row = {}) {
    if (status_.ok()) status_.Update(database_.Run(sql, values, on_row));
  }

  // Returns the query's one number, or 0 for null or for no row.
  int64_t Number(const std::string& sql, Values values) {
    int64_t number = 0;
    Run(sql, values, [&](const Row& row) { number = row.Integer(0); });
    return number;
  }

  bool Yields(const std::string& sql, Values values) { return Number(sql, values) != 0; }

  template <typename Record>
  Record Parsed(const std::string& bytes) {
    Record record;
    if (!record.ParseFromString(bytes))
      status_.Update(absl::InternalError("a record in the database is damaged"));
    return record;
  }

  template <typename Record>
  std::vector<Record> Records(const std::string& sql, Values values) {
    std::vector<Record> records;
    Run(sql, values, [&](const Row& row) { records.push_back(Parsed<Record>(row.String(0))); });
    if (!status_.ok()) records.clear();
    return records;
  }

  std::vector<LeaseRecord> Leases(const std::string& filter, Values values) {
    std::vector<LeaseRecord> leases;
    Run("SELECT job_id, task, attempt, task_name, worker_id, worker_name, key, progress, expires_ms, "
        "holder, waiting_for FROM leases " +
            filter,
        values, [&](const Row& row) {
          leases.push_back({row.String(0), static_cast<int>(row.Integer(1)), static_cast<int>(row.Integer(2)),
                            row.String(3), row.String(4), row.String(5), row.String(6), row.Real(7),
                            row.Integer(8), row.String(9), row.String(10)});
        });
    return leases;
  }

  Database& database_;
  int64_t now_ms_;
  bool has_news_ = false;
  absl::Status status_;
};

}  // namespace

absl::Status RunTransaction(Database& database, int64_t now_ms, const std::string& announcement,
                            const std::function<absl::Status(Transaction&)>& work) {
  return database.InTransaction([&] {
    SqlTransaction transaction(database, now_ms);
    const absl::Status status = work(transaction);
    KILN_RETURN_IF_ERROR(transaction.status());
    return status.ok() && transaction.has_news() && !announcement.empty() ? database.Run(announcement)
                                                                          : status;
  });
}

}  // namespace kiln
