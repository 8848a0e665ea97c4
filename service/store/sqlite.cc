#include "service/store/sqlite.h"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <sys/vfs.h>

#include <cerrno>
#include <map>

namespace kiln {
namespace {

struct Binder {
  // SQLite takes a null pointer for NULL, even with a length of 0.
  static const char* Data(std::string_view text) { return text.empty() ? "" : text.data(); }

  int operator()(std::nullptr_t) const { return sqlite3_bind_null(statement, index); }
  int operator()(int64_t value) const { return sqlite3_bind_int64(statement, index, value); }
  int operator()(double value) const { return sqlite3_bind_double(statement, index, value); }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, Data(text), text.size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  int operator()(Sqlite::Bytes bytes) const {
    return sqlite3_bind_blob64(statement, index, Data(bytes.content), bytes.content.size(), SQLITE_STATIC);
  }

  sqlite3_stmt* statement;
  int index;
};

class SqliteRow : public Database::Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  int64_t Integer(int column) const override { return sqlite3_column_int64(statement_, column); }
  double Real(int column) const override { return sqlite3_column_double(statement_, column); }

  std::string String(int column) const override {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return data == nullptr ? "" : std::string(data, sqlite3_column_bytes(statement_, column));
  }

 private:
  sqlite3_stmt* statement_;
};

std::string InSqliteDialect(const std::string& sql) {
  return absl::StrReplaceAll(sql, {{"{key}", "INTEGER PRIMARY KEY"},
                                   {"{bytes}", "BLOB"},
                                   {"{list}", "(SELECT value FROM json_each(?))"},
                                   {"{lock}", ""},
                                   {"{keep}", ""},
                                   {"{take}", ""}});
}

// SQLite's write-ahead log is coordinated through shared memory, which two machines cannot share.
absl::Status CheckIsLocal(const Path& folder) {
  // These are the magic numbers that statfs gives.
  static const std::map<uint32_t, const char*> kNetworked = {
      {0x6969, "NFS"},        {0xFF534D42, "SMB"},  {0xFE534D42, "SMB"},    {0x00C36400, "CephFS"},
      {0x0BD00BD0, "Lustre"}, {0x47504653, "GPFS"}, {0x19830326, "BeeGFS"}, {0x5346414F, "AFS"}};
  struct statfs system {};
  statfs(folder.c_str(), &system);
  const auto found = kNetworked.find(static_cast<uint32_t>(system.f_type));
  if (found == kNetworked.end()) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "{} is on {}, where an SQLite database is not safe; move it to a local disk and name that with "
      "--data, or use --database. Its files may stay there, with --blobs",
      folder.string(), found->second));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Sqlite>> Sqlite::Open(const Path& file) {
  KILN_RETURN_IF_ERROR(CheckIsLocal(file.parent_path()));
  std::unique_ptr<Sqlite> database(new Sqlite(file));
  if (file != ":memory:")
    database->turn_ =
        Descriptor(open((file.native() + ".lock").c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666));
  if (sqlite3_open(file.c_str(), &database->connection_) != SQLITE_OK) return database->Failure();
  KILN_RETURN_IF_ERROR(
      database->RunScript("PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; "
                          "PRAGMA foreign_keys = ON"));
  return database;
}

Sqlite::~Sqlite() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

absl::Status Sqlite::Failure() const {
  const int code = sqlite3_errcode(connection_);
  const int system = code == SQLITE_IOERR ? sqlite3_system_errno(connection_) : 0;
  const std::string message = fmt::format("{}: {}", file_.string(), sqlite3_errmsg(connection_));
  if (code == SQLITE_FULL || system == ENOSPC || system == EDQUOT || system == EFBIG) {
    return absl::ResourceExhaustedError(message);
  }
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) return absl::DataLossError(message);
  return code == SQLITE_BUSY || code == SQLITE_IOERR ? absl::UnavailableError(message)
                                                     : absl::InternalError(message);
}

absl::Status Sqlite::Run(const std::string& sql, Values values, const OnRow& on_row) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr &&
      sqlite3_prepare_v2(connection_, InSqliteDialect(sql).c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    return Failure();
  }
  int index = 0;
  for (const Value& value : values) {
    if (std::visit(Binder{statement, ++index}, value) != SQLITE_OK) return Failure();
  }
  int step = sqlite3_step(statement);
  for (; step == SQLITE_ROW; step = sqlite3_step(statement)) {
    if (on_row) on_row(SqliteRow(statement));
  }
  absl::Status status = step == SQLITE_DONE ? absl::OkStatus() : Failure();
  sqlite3_reset(statement);
  return status;
}

absl::Status Sqlite::RunScript(const std::string& sql) {
  return sqlite3_exec(connection_, InSqliteDialect(sql).c_str(), nullptr, nullptr, nullptr) == SQLITE_OK
             ? absl::OkStatus()
             : Failure();
}

absl::Status Sqlite::InTransaction(const std::function<absl::Status()>& work) {
  if (turn_.is_open()) flock(turn_.get(), LOCK_EX);
  absl::Status status = Run("BEGIN IMMEDIATE");
  if (status.ok()) status = work();
  if (status.ok()) status = Run("COMMIT");
  // Some failures have rolled back already, and then this fails harmlessly.
  if (!status.ok()) Run("ROLLBACK").IgnoreError();
  if (turn_.is_open()) flock(turn_.get(), LOCK_UN);
  return status;
}

}  // namespace kiln
