#pragma once

#include <map>
#include <memory>

#include "base/files.h"
#include "service/store/database.h"

struct sqlite3;
struct sqlite3_stmt;

namespace kiln {

class Sqlite : public Database {
 public:
  // ":memory:" gives a database that lasts as long as the connection.
  static absl::StatusOr<std::unique_ptr<Sqlite>> Open(const Path& file);
  ~Sqlite() override;

  absl::Status Run(const std::string& sql, Values values = {}, const OnRow& on_row = {}) override;
  absl::Status RunScript(const std::string& sql) override;
  absl::Status InTransaction(const std::function<absl::Status()>& work) override;

 private:
  explicit Sqlite(Path file) : file_(std::move(file)) {}
  absl::Status Failure() const;

  Path file_;
  sqlite3* connection_ = nullptr;
  std::map<std::string, sqlite3_stmt*> statements_;
  // This file is locked during each transaction. SQLite 3.40 can corrupt its log when two connections write
  // and checkpoint at once, as a daemon and `kiln token` might.
  Descriptor turn_;
};

}  // namespace kiln
