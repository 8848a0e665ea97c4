#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "base/files.h"
#include "base/non_copyable.h"

struct sqlite3;
struct sqlite3_stmt;

namespace kiln {

// One SQLite connection. Not safe to share between threads.
class Sqlite : NonCopyable {
 public:
  struct Bytes {
    std::string_view content;
  };
  using Value = std::variant<std::nullptr_t, int64_t, double, std::string_view, Bytes>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    int64_t Integer(int column) const;
    double Real(int column) const;
    // Text or bytes.
    std::string String(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  // ":memory:" gives a database that lasts as long as the connection.
  static absl::StatusOr<std::unique_ptr<Sqlite>> Open(const Path& file);
  ~Sqlite();

  // Runs one statement, which stays prepared. Values never become part of the SQL.
  absl::Status Run(const std::string& sql, std::initializer_list<Value> values = {},
                   const std::function<void(const Row&)>& on_row = {});
  // Runs any number of statements.
  absl::Status RunScript(const std::string& sql);
  // Commits if `work` succeeds, and otherwise rolls back.
  absl::Status InTransaction(const std::function<absl::Status()>& work);

 private:
  explicit Sqlite(Path file) : file_(std::move(file)) {}
  absl::Status Failure() const;

  Path file_;
  sqlite3* connection_ = nullptr;
  std::map<std::string, sqlite3_stmt*> statements_;
};

}  // namespace kiln
