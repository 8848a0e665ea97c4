#include "service/store/postgres_store.h"

#include <libpq-fe.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "service/store/migrations.h"
#include "service/store/postgres.h"
#include "service/store/sql_transaction.h"

namespace kiln {
namespace {

constexpr int kMostConnections = 12;
constexpr int kListenMs = 100;
constexpr int64_t kResetClockMs = 1000;

int64_t SteadyMs() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

class PostgresStore : public Store {
 public:
  PostgresStore(std::string url, Clock clock) : url_(std::move(url)), clock_(std::move(clock)) {}

  absl::Status Transact(const std::function<absl::Status(Transaction&)>& work) override {
    std::unique_ptr<Postgres> database = Borrow();
    absl::Status status = TransactOn(database, work);
    GiveBack(std::move(database));
    return status;
  }

  void Listen(std::function<void()> on_news) override {
    listener_ = {};
    if (!on_news) return;
    listener_ = std::jthread([this, on_news = std::move(on_news)](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        if (const auto database = Postgres::Open(url_);
            database.ok() && (*database)->RunScript("LISTEN kiln").ok()) {
          while ((*database)->is_open() && !stop.stop_requested()) {
            if ((*database)->AwaitNotification(kListenMs)) on_news();
          }
        }
        if (!stop.stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(5 * kListenMs));
      }
    });
  }

 private:
  absl::Status TransactOn(std::unique_ptr<Postgres>& database,
                          const std::function<absl::Status(Transaction&)>& work) {
    if (!database) {
      KILN_ASSIGN_OR_RETURN(database, Postgres::Open(url_));
    }
    KILN_ASSIGN_OR_RETURN(const int64_t now_ms, Now(*database));
    return RunTransaction(*database, now_ms, "NOTIFY kiln", work);
  }

  // The server is asked once a second, and this machine counts the time between.
  absl::StatusOr<int64_t> Now(Postgres& database) {
    if (clock_) return clock_();
    if (SteadyMs() >= next_reset_ms_) {
      KILN_RETURN_IF_ERROR(
          database.Run("SELECT CAST(1000 * EXTRACT(EPOCH FROM clock_timestamp()) AS BIGINT)", {},
                       [&](const Database::Row& row) { offset_ms_ = row.Integer(0) - SteadyMs(); }));
      next_reset_ms_ = SteadyMs() + kResetClockMs;
    }
    return SteadyMs() + offset_ms_;
  }

  // Takes an idle connection from the pool, or returns null if the caller should open one.
  std::unique_ptr<Postgres> Borrow() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return lent_ < kMostConnections; });
    ++lent_;
    if (idle_.empty()) return nullptr;
    std::unique_ptr<Postgres> database = std::move(idle_.back());
    idle_.pop_back();
    return database;
  }

  void GiveBack(std::unique_ptr<Postgres> database) {
    const std::lock_guard lock(mutex_);
    if (database && database->is_open()) {
      idle_.push_back(std::move(database));
    } else {
      // If the server has restarted, the idle connections are dead too.
      idle_.clear();
    }
    --lent_;
    returned_.notify_one();
  }

  const std::string url_;
  const Clock clock_;
  std::atomic<int64_t> offset_ms_ = 0;
  std::atomic<int64_t> next_reset_ms_ = 0;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Postgres>> idle_;
  int lent_ = 0;
  std::jthread listener_;
};

// Prepared statements, LISTEN and the migrations' lock all need a session that is the connection's own. A
// pool of transactions shows itself by moving one client between sessions, or by giving two clients the same.
absl::Status CheckOwnSession(Postgres& first, const std::string& url) {
  KILN_ASSIGN_OR_RETURN(const std::unique_ptr<Postgres> second, Postgres::Open(url));
  std::set<std::string> own;
  std::set<std::string> other;
  // Other clients of a busy pool could hide it from a single look.
  for (int look = 0; look < 8; ++look) {
    const bool is_own = look % 4 < 2;
    KILN_ASSIGN_OR_RETURN(std::string process, (is_own ? first : *second).ServerProcess());
    (is_own ? own : other).insert(std::move(process));
  }
  if (own.size() == 1 && other.size() == 1 && own != other) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "the database is behind a pool that shares sessions, as PgBouncer's pool_mode = transaction does; set "
      "pool_mode = session for Kiln's database, or connect to PostgreSQL directly");
}

}  // namespace

std::string DescribePostgres(const std::string& url) {
  std::map<std::string, std::string> parts;
  // A bare @ in a password would put the rest of it in the host's name.
  PQconninfoOption* given = url.find('@') == url.rfind('@') ? PQconninfoParse(url.c_str(), nullptr) : nullptr;
  for (PQconninfoOption* options : {PQconndefaults(), given}) {
    for (const PQconninfoOption* option = options; option != nullptr && option->keyword != nullptr;
         ++option) {
      if (option->val != nullptr) parts[option->keyword] = option->val;
    }
    PQconninfoFree(options);
  }
  return "the PostgreSQL database " + parts[parts.contains("dbname") ? "dbname" : "user"] + " on " +
         (parts.contains("host") ? parts["host"] : "this machine");
}

absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(const std::string& url, Clock clock) {
  KILN_ASSIGN_OR_RETURN(const std::unique_ptr<Postgres> database, Postgres::Open(url));
  KILN_RETURN_IF_ERROR(CheckOwnSession(*database, url));
  // Daemons that start together migrate in turn. The lock ends with the connection.
  KILN_RETURN_IF_ERROR(database->RunScript("SELECT pg_advisory_lock(hashtext('kiln migrations'))"));
  KILN_RETURN_IF_ERROR(Migrate(*database, SchemaMigrations()));
  return std::make_unique<PostgresStore>(url, std::move(clock));
}

}  // namespace kiln
