#include "service/store/migrations.h"

#include <fmt/core.h>

#include <array>

namespace kiln {
namespace {

// `record` columns hold messages, most from protos/kiln/internal/records.proto. The other columns repeat what
// queries need from them.
constexpr std::string_view kFirstSchema = R"sql(
  CREATE TABLE jobs (
    sequence {key},
    id TEXT NOT NULL UNIQUE,
    idempotency_key TEXT UNIQUE,
    owner TEXT NOT NULL,
    kind TEXT NOT NULL,
    lower_title TEXT NOT NULL,
    state BIGINT NOT NULL,
    finished_ms BIGINT,
    record {bytes} NOT NULL);
  CREATE INDEX jobs_by_state ON jobs (state, sequence);
  CREATE INDEX jobs_by_owner ON jobs (owner, sequence);
  CREATE INDEX jobs_by_kind ON jobs (kind, sequence);
  CREATE INDEX unfinished_jobs ON jobs (owner) WHERE finished_ms IS NULL;
  CREATE INDEX finished_jobs ON jobs (finished_ms) WHERE finished_ms IS NOT NULL;

  CREATE TABLE tasks (
    job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    task BIGINT NOT NULL,
    job_sequence BIGINT NOT NULL,
    lane {bytes},
    followed_key TEXT,
    record {bytes} NOT NULL,
    PRIMARY KEY (job_id, task));
  -- Only waiting tasks, so that claiming does not slow down as finished ones pile up.
  CREATE INDEX ready_tasks ON tasks (lane, job_sequence, task) WHERE lane IS NOT NULL;
  CREATE INDEX following_tasks ON tasks (followed_key) WHERE followed_key IS NOT NULL;

  CREATE TABLE leases (
    job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    task BIGINT NOT NULL,
    attempt BIGINT NOT NULL,
    task_name TEXT NOT NULL,
    worker_id TEXT NOT NULL,
    worker_name TEXT NOT NULL,
    key TEXT UNIQUE,
    progress DOUBLE PRECISION NOT NULL,
    expires_ms BIGINT NOT NULL,
    preview {bytes},
    PRIMARY KEY (job_id, task));

  CREATE TABLE logs (
    sequence {key},
    job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    time_ms BIGINT NOT NULL,
    task_name TEXT NOT NULL,
    line TEXT NOT NULL);
  CREATE INDEX logs_by_job ON logs (job_id, sequence);

  CREATE TABLE workers (
    id TEXT PRIMARY KEY,
    heard_ms BIGINT NOT NULL,
    ordered BIGINT NOT NULL DEFAULT 0,
    strikes BIGINT NOT NULL DEFAULT 0,
    struck_ms BIGINT NOT NULL DEFAULT 0,
    record {bytes} NOT NULL);

  CREATE TABLE results (
    key TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    job_id TEXT NOT NULL,
    worker TEXT NOT NULL,
    host TEXT NOT NULL,
    made_ms BIGINT NOT NULL,
    used_ms BIGINT NOT NULL,
    record {bytes} NOT NULL,
    PRIMARY KEY (key, fingerprint));

  CREATE TABLE blobs (
    sha256 TEXT PRIMARY KEY,
    size BIGINT NOT NULL,
    used_ms BIGINT NOT NULL);

  CREATE TABLE holds (
    job_sequence BIGINT NOT NULL REFERENCES jobs (sequence) ON DELETE CASCADE,
    sha256 TEXT NOT NULL REFERENCES blobs (sha256),
    PRIMARY KEY (job_sequence, sha256));
  CREATE INDEX holds_by_blob ON holds (sha256);

  CREATE TABLE tokens (
    sha256 TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role BIGINT NOT NULL,
    created_ms BIGINT NOT NULL,
    revoked_ms BIGINT);
  CREATE UNIQUE INDEX live_tokens ON tokens (name) WHERE revoked_ms IS NULL;
)sql";

constexpr std::string_view kSecondSchema = R"sql(
  CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL);

  ALTER TABLE leases ADD COLUMN holder TEXT;
  ALTER TABLE leases ADD COLUMN waiting_for TEXT;

  -- Null while the content is stored. Otherwise it may be absent, and until this time it is being deleted.
  ALTER TABLE blobs ADD COLUMN absent_ms BIGINT;
)sql";

constexpr std::string_view kThirdSchema = R"sql(
  ALTER TABLE jobs ADD COLUMN draft BIGINT NOT NULL DEFAULT 0;
  CREATE INDEX finished_drafts ON jobs (finished_ms) WHERE draft = 1;
  -- The owner with its letter case folded. Where it is null, only the ASCII letters of `owner` ignore case.
  ALTER TABLE jobs ADD COLUMN folded_owner TEXT;
  CREATE INDEX jobs_by_folded_owner ON jobs ((COALESCE(folded_owner, LOWER(owner))), sequence);
)sql";

constexpr std::array kMigrations = {kFirstSchema, kSecondSchema, kThirdSchema};

}  // namespace

std::span<const std::string_view> SchemaMigrations() { return kMigrations; }

absl::Status Migrate(Database& database, std::span<const std::string_view> migrations) {
  return database.InTransaction([&] {
    int64_t version = 0;
    KILN_RETURN_IF_ERROR(database.Run("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)"));
    KILN_RETURN_IF_ERROR(database.Run("SELECT MAX(version) FROM migrations", {},
                                      [&](const Database::Row& row) { version = row.Integer(0); }));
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
