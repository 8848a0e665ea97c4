#include "service/store/migrations.h"

#include <fmt/core.h>

#include <array>

namespace kiln {
namespace {

// `record` columns hold the messages of protos/kiln/internal/records.proto. The other columns repeat what
// queries need from them.
constexpr std::string_view kFirstSchema = R"sql(
  CREATE TABLE jobs (
    sequence INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    idempotency_key TEXT UNIQUE,
    state INTEGER NOT NULL,
    record BLOB NOT NULL);
  CREATE INDEX jobs_by_state ON jobs (state, sequence);

  CREATE TABLE tasks (
    job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    task INTEGER NOT NULL,
    ready INTEGER NOT NULL,
    device TEXT NOT NULL,
    priority INTEGER NOT NULL,
    job_sequence INTEGER NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (job_id, task));
  -- Only ready tasks, so that claiming does not slow down as finished ones pile up.
  CREATE INDEX ready_tasks ON tasks (device, priority DESC, job_sequence, task) WHERE ready = 1;

  CREATE TABLE leases (
    job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    task INTEGER NOT NULL,
    attempt INTEGER NOT NULL,
    task_name TEXT NOT NULL,
    worker_id TEXT NOT NULL,
    progress REAL NOT NULL,
    expires_ms INTEGER NOT NULL,
    PRIMARY KEY (job_id, task));

  CREATE TABLE logs (
    sequence INTEGER PRIMARY KEY,
    job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    time_ms INTEGER NOT NULL,
    task_name TEXT NOT NULL,
    line TEXT NOT NULL);
  CREATE INDEX logs_by_job ON logs (job_id, sequence);
)sql";

constexpr std::array kMigrations = {kFirstSchema};

}  // namespace

std::span<const std::string_view> SchemaMigrations() { return kMigrations; }

absl::Status Migrate(Sqlite& database, std::span<const std::string_view> migrations) {
  return database.InTransaction([&] {
    int64_t version = 0;
    KILN_RETURN_IF_ERROR(database.Run("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)"));
    KILN_RETURN_IF_ERROR(database.Run("SELECT MAX(version) FROM migrations", {},
                                      [&](const Sqlite::Row& row) { version = row.Integer(0); }));
    if (version > std::ssize(migrations)) {
      return absl::FailedPreconditionError(
          fmt::format("the database has schema version {}, and this Kiln knows only up to {}; upgrade Kiln",
                      version, migrations.size()));
    }
    for (; version < std::ssize(migrations); ++version) {
      KILN_RETURN_IF_ERROR(database.RunScript(std::string(migrations[version])));
      KILN_RETURN_IF_ERROR(database.Run("INSERT INTO migrations VALUES (?)", {version + 1}));
    }
    return absl::OkStatus();
  });
}

}  // namespace kiln
