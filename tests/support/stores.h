// The stores that one suite runs on. tests/e2e/servers.py starts their servers, and names them in the
// environment.
#pragma once

#include <atomic>

#include "base/digest.h"
#include "service/process/machine.h"
#include "service/store/postgres.h"
#include "service/store/postgres_store.h"
#include "service/store/sqlite.h"
#include "service/store/sqlite_store.h"
#include "tests/support/folder.h"

namespace kiln {

// An empty database for one test, with a clock that moves only when told.
class TestDatabase {
 public:
  // "Sqlite" or "Postgres".
  explicit TestDatabase(const std::string& kind) {
    if (kind == "Sqlite") return;
    const std::string server = EnvironmentValue("KILN_TEST_POSTGRES");
    Must(Require(!server.empty(),
                 "there is no PostgreSQL; run this through `./dev test` or tests/e2e/servers.py"));
    const std::string schema = "test_" + RandomHex(12);
    Must(Must(Postgres::Open(server))->RunScript("CREATE SCHEMA " + schema));
    url_ = server + "&options=-csearch_path%3D" + schema;
  }

  // Each is as another daemon's.
  std::unique_ptr<Store> Open() {
    const auto clock = [this] { return now_ms.load(); };
    return Must(url_.empty() ? OpenSqliteStore(folder_ / "kiln.db", clock) : OpenPostgresStore(url_, clock));
  }

  std::unique_ptr<Database> Connect() const {
    if (url_.empty()) return Must(Sqlite::Open(folder_ / "kiln.db"));
    return Must(Postgres::Open(url_));
  }

  std::atomic<int64_t> now_ms = 1'000'000'000'000;

 private:
  TestFolder folder_;
  std::string url_;
};

inline auto BothDatabases() { return testing::Values("Sqlite", "Postgres"); }

inline std::string NameOfParameter(const testing::TestParamInfo<std::string>& info) { return info.param; }

}  // namespace kiln
