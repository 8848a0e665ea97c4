#pragma once

#include <map>
#include <memory>

#include "service/store/database.h"

struct pg_conn;
struct pg_result;

namespace kiln {

// Statements use libpq's pipeline, so a transaction costs only one round trip per read, and one to commit.
class Postgres : public Database {
 public:
  // `url` is anything that libpq takes. No error repeats it, as it may hold a password.
  static absl::StatusOr<std::unique_ptr<Postgres>> Open(const std::string& url);
  ~Postgres() override;

  absl::Status Run(const std::string& sql, Values values = {}, const OnRow& on_row = {}) override;
  absl::Status RunScript(const std::string& sql) override;
  absl::Status InTransaction(const std::function<absl::Status()>& work) override;

  // The first statement that fails closes the connection, and all later ones fail too.
  bool is_open() const { return failure_.ok(); }
  // Returns the id of the server's process that ran this query. It prepares nothing, so it is safe in any
  // pool.
  absl::StatusOr<std::string> ServerProcess();
  // Waits for a notification on a channel that the connection listens to, and returns whether one came.
  bool AwaitNotification(int timeout_ms);

 private:
  explicit Postgres(pg_conn* connection) : connection_(connection) {}
  bool Send(const std::string& sql, Values values);
  // Waits for the results of all that was sent, and passes on the rows of the last statement.
  absl::Status Receive(const OnRow& on_row);
  absl::Status Fail(const pg_result* result);

  pg_conn* connection_;
  // The names of the prepared statements, keyed by their SQL.
  std::map<std::string, std::string> statements_;
  int unanswered_ = 0;
  bool is_in_transaction_ = false;
  absl::Status failure_;
};

}  // namespace kiln
