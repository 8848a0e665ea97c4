#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

#include "base/non_copyable.h"
#include "base/status.h"

namespace kiln {

// One connection to SQLite or PostgreSQL. Not safe to share between threads.
//
// Both take the same SQL, with ? for each value and these words for what they spell differently:
//   {key}    the type of a primary key that counts up
//   {bytes}  the type of bytes
//   {list}   the texts of the next value, which is a JSON array
//   {lock}   makes other writers of the rows wait
//   {keep}   stops the rows from being deleted
//   {take}   locks the rows, and skips any that are locked already
class Database : NonCopyable {
 public:
  struct Bytes {
    std::string_view content;
  };
  using Value = std::variant<std::nullptr_t, int64_t, double, std::string_view, Bytes>;
  using Values = std::initializer_list<Value>;

  class Row {
   public:
    virtual ~Row() = default;
    virtual int64_t Integer(int column) const = 0;
    virtual double Real(int column) const = 0;
    // Returns a column of text or bytes.
    virtual std::string String(int column) const = 0;
  };
  using OnRow = std::function<void(const Row&)>;

  virtual ~Database() = default;

  // Runs one statement, which stays prepared. Values never become part of the SQL. Within a transaction, a
  // statement with no `on_row` may be sent along with the next one, which then reports its failure.
  virtual absl::Status Run(const std::string& sql, Values values = {}, const OnRow& on_row = {}) = 0;
  // Runs any number of statements.
  virtual absl::Status RunScript(const std::string& sql) = 0;
  // Commits if `work` succeeds, and otherwise rolls back.
  virtual absl::Status InTransaction(const std::function<absl::Status()>& work) = 0;
};

}  // namespace kiln
