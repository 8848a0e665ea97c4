#include "service/store/sqlite_store.h"

#include <chrono>
#include <mutex>

#include "service/store/migrations.h"
#include "service/store/sql_transaction.h"
#include "service/store/sqlite.h"

namespace kiln {
namespace {

// Transactions run one at a time, so none needs a lock of its own.
class SqliteStore : public Store {
 public:
  SqliteStore(std::unique_ptr<Sqlite> database, Clock clock)
      : database_(std::move(database)), clock_(std::move(clock)) {}

  absl::Status Transact(const std::function<absl::Status(Transaction&)>& work) override {
    const std::lock_guard lock(mutex_);
    absl::Status status = RunTransaction(*database_, clock_(), /*announcement=*/"", work);
    if (absl::IsDataLoss(status)) damage_ = status;
    return status;
  }

  // A probe reads only a few pages, so damage that any transaction has met counts too.
  absl::Status Check() override {
    KILN_RETURN_IF_ERROR(Store::Check());
    const std::lock_guard lock(mutex_);
    return damage_;
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<Sqlite> database_;
  Clock clock_;
  absl::Status damage_;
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
