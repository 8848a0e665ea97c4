#include <array>
#include <future>

#include "service/store/migrations.h"
#include "service/store/sqlite.h"
#include "service/store/tokens.h"
#include "tests/support/stores.h"

namespace kiln {
namespace {

int64_t Single(Database& database, const std::string& sql) {
  int64_t value = -1;
  Must(database.Run(sql, {}, [&](const Database::Row& row) { value = row.Integer(0); }));
  return value;
}

class StoreTest : public testing::TestWithParam<std::string> {
 protected:
  TestDatabase database_{GetParam()};
  std::unique_ptr<Store> store_ = database_.Open();
};

INSTANTIATE_TEST_SUITE_P(, StoreTest, BothDatabases(), NameOfParameter);

TEST_P(StoreTest, MigrationsUpgradeOldDataOnceAndAllOrNothing) {
  TestDatabase empty(GetParam());
  const std::unique_ptr<Database> database = empty.Connect();
  const std::array<std::string_view, 4> steps = {"CREATE TABLE t (n BIGINT); INSERT INTO t VALUES (1)",
                                                 "UPDATE t SET n = n * 10", "UPDATE t SET n = n + 5",
                                                 "THIS IS NOT SQL"};
  Must(Migrate(*database, std::span(steps).first(1)));
  Must(Migrate(*database, std::span(steps).first(2)));
  Must(Migrate(*database, std::span(steps).first(2)));
  EXPECT_FALSE(Migrate(*empty.Connect(), steps).ok());
  EXPECT_EQ(Single(*database, "SELECT n FROM t"), 10);
  EXPECT_EQ(Single(*database, "SELECT MAX(version) FROM migrations"), 2);
  EXPECT_THAT(MessageOf(Migrate(*database, std::span(steps).first(1))), testing::HasSubstr("upgrade Kiln"));
}

TEST(Sqlite, IsDurableAndCallsAFullDiskByItsName) {
  const TestFolder folder;
  const auto database = Must(Sqlite::Open(folder / "db"));
  EXPECT_EQ(Single(*database, "PRAGMA synchronous"), 2);
  Must(database->RunScript("CREATE TABLE t (x); PRAGMA max_page_count = 4"));
  EXPECT_TRUE(absl::IsResourceExhausted(database->Run("INSERT INTO t VALUES (zeroblob(100000))")));
}

TEST_P(StoreTest, KeepsNothingOfATransactionInWhichAStepFailed) {
  JobRecord job;
  job.mutable_job()->set_id("'); DROP TABLE jobs; --");
  EXPECT_FALSE(store_
                   ->Transact([&](Transaction& transaction) {
                     transaction.InsertJob(job);
                     EXPECT_TRUE(transaction.FindJob(job.job().id()));
                     transaction.AppendLog("no such job", "", "breaks a foreign key");
                     return absl::OkStatus();
                   })
                   .ok());
  Must(store_->Transact([&](Transaction& transaction) {
    EXPECT_FALSE(transaction.FindJob(job.job().id()));
    return absl::OkStatus();
  }));
}

TEST_P(StoreTest, ALockMakesAnotherDaemonsChangeWait) {
  JobRecord job;
  job.mutable_job()->set_id("job");
  Must(store_->Transact([&](Transaction& store) {
    store.InsertJob(job);
    store.UpdateJob(job);
    return absl::OkStatus();
  }));
  const auto count_up = [&] {
    const std::unique_ptr<Store> own = database_.Open();
    for (int i = 0; i < 50; ++i) {
      Must(own->Transact([](Transaction& store) {
        JobRecord locked = *store.LockJob("job");
        locked.set_following(locked.following() + 1);
        store.UpdateJob(locked);
        return absl::OkStatus();
      }));
    }
  };
  for (auto& daemon : std::array{std::async(count_up), std::async(count_up), std::async(count_up)})
    daemon.wait();
  Must(store_->Transact([](Transaction& store) {
    EXPECT_EQ(store.FindJob("job")->following(), 150);
    return absl::OkStatus();
  }));
}

TEST_P(StoreTest, KeepsOnlyATokensDigestAndFreesARevokedName) {
  v1::CreateTokenRequest request;
  request.set_name("ci");
  request.set_role(v1::ROLE_WORKER);
  const std::string secret = Must(CreateToken(*store_, request)).secret();
  EXPECT_TRUE(absl::IsAlreadyExists(CreateToken(*store_, request).status()));
  EXPECT_EQ(Must(store_->Run(&Transaction::ListTokens)).at(DigestOf(secret)).role(), v1::ROLE_WORKER);
  Must(RevokeToken(*store_, "ci"));
  EXPECT_TRUE(absl::IsNotFound(RevokeToken(*store_, "ci")));
  EXPECT_NE(Must(CreateToken(*store_, request)).secret(), secret);
  EXPECT_GT(Must(store_->Run(&Transaction::ListTokens)).at(DigestOf(secret)).revoked_unix_ms(), 0);
}

TEST(Postgres, DaemonsMayStartTogetherAndHearEachOther) {
  TestDatabase database("Postgres");
  auto starting = std::async([&] { return database.Open(); });
  std::atomic<bool> heard = false;
  const std::unique_ptr<Store> listener = database.Open();
  const std::unique_ptr<Store> speaker = starting.get();
  listener->Listen([&] { heard = true; });
  for (int i = 0; i < 1000 && !heard; ++i) {
    Must(speaker->Transact([](Transaction& store) {
      store.Announce();
      return absl::OkStatus();
    }));
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_TRUE(heard);
}

TEST(Postgres, NoErrorRepeatsAPassword) {
  for (const char* url :
       {"postgresql://kiln:hunter2@[::1/kiln", "postgresql://kiln:hunter2%zz@127.0.0.1/kiln",
        "postgresql://kiln:a@hunter2@127.0.0.1/kiln", "postgresql://kiln:hunter2@/kiln?host=/nonexistent"}) {
    EXPECT_THAT(MessageOf(Postgres::Open(url).status()),
                testing::AllOf(testing::Ne(""), testing::Not(testing::HasSubstr("hunter2"))));
  }
}

}  // namespace
}  // namespace kiln
