#include <array>

#include "base/digest.h"
#include "service/store/blob_folder.h"
#include "service/store/migrations.h"
#include "service/store/sqlite_store.h"
#include "tests/support/folder.h"

namespace kiln {
namespace {

int64_t Single(Sqlite& database, const std::string& sql) {
  int64_t value = -1;
  Must(database.Run(sql, {}, [&](const Sqlite::Row& row) { value = row.Integer(0); }));
  return value;
}

TEST(Migrations, UpgradeOldDataOnceAndAllOrNothing) {
  const auto database = Must(Sqlite::Open(":memory:"));
  const std::array<std::string_view, 4> steps = {"CREATE TABLE t (n); INSERT INTO t VALUES (1)",
                                                 "UPDATE t SET n = n * 10", "UPDATE t SET n = n + 5",
                                                 "THIS IS NOT SQL"};
  Must(Migrate(*database, std::span(steps).first(1)));
  Must(Migrate(*database, std::span(steps).first(2)));
  Must(Migrate(*database, std::span(steps).first(2)));
  EXPECT_FALSE(Migrate(*database, steps).ok());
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

TEST(Store, KeepsNothingOfATransactionInWhichAStepFailed) {
  const auto store = Must(OpenSqliteStore(":memory:"));
  JobRecord job;
  job.mutable_job()->set_id("'); DROP TABLE jobs; --");
  EXPECT_FALSE(store
                   ->Transact([&](Transaction& transaction) {
                     transaction.InsertJob(job);
                     EXPECT_TRUE(transaction.FindJob(job.job().id()));
                     transaction.AppendLog("no such job", "", "breaks a foreign key");
                     return absl::OkStatus();
                   })
                   .ok());
  Must(store->Transact([&](Transaction& transaction) {
    EXPECT_FALSE(transaction.FindJob(job.job().id()));
    return absl::OkStatus();
  }));
}

class BlobFolderTest : public testing::Test {
 protected:
  std::unique_ptr<BlobFolder> Open(BlobFolder::Use use = BlobFolder::Use::kCache) const {
    return Must(BlobFolder::Open(folder_.path(), use));
  }

  static absl::Status Put(BlobStore& blobs, const v1::Blob& blob, std::string_view content) {
    return blobs.Write(std::array{IncomingBlob{blob, SourceOf(content)}});
  }

  TestFolder folder_;
};

TEST_F(BlobFolderTest, RefusesContentThatDoesNotMatch) {
  const auto blobs = Open(BlobFolder::Use::kDurable);
  for (const char* wrong : {"abd", "ab", "abcd"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(Put(*blobs, BlobOf("abc"), wrong)));
  }
  EXPECT_THAT(folder_.Files(), testing::ElementsAre("users.lock"));
}

TEST_F(BlobFolderTest, NeverPassesDamageOnAsGood) {
  const auto blobs = Open();
  const v1::Blob blob = BlobOf("abc");
  Must(Put(*blobs, blob, "abc"));
  Must(WriteFile(blobs->PathOf(blob.sha256()), "abd"));
  EXPECT_FALSE(blobs->Has(blob));
  const auto read = [&] {
    return blobs->Read(blob.sha256(), [](std::string_view) { return absl::OkStatus(); });
  };
  EXPECT_TRUE(absl::IsDataLoss(read()));
  EXPECT_TRUE(absl::IsNotFound(read()));

  const std::string key = DigestOf("key");
  Must(blobs->SaveEntry(key, "value"));
  EXPECT_EQ(blobs->LoadEntry(key), "value");
  std::filesystem::resize_file(folder_ / "results" / key.substr(0, 2) / key, 66);
  EXPECT_EQ(blobs->LoadEntry(key), std::nullopt);
}

TEST_F(BlobFolderTest, EvictsTheLeastRecentlyUsedButNotFromUnderAnotherUser) {
  const auto blobs = Open();
  auto time = std::filesystem::file_time_type::clock::now() - std::chrono::hours(9);
  for (const char* content : {"1111", "2222", "3333"}) {
    Must(Put(*blobs, BlobOf(content), content));
    std::filesystem::last_write_time(blobs->PathOf(DigestOf(content)), time += std::chrono::hours(1));
  }
  folder_.Write("blobs/notes.txt", "not Kiln's");
  EXPECT_TRUE(blobs->Has(BlobOf("1111")));
  Open()->Trim(0);
  blobs->Trim(8);
  EXPECT_TRUE(blobs->Has(BlobOf("1111")));
  EXPECT_FALSE(blobs->Has(BlobOf("2222")));
  EXPECT_TRUE(blobs->Has(BlobOf("3333")));
  EXPECT_THAT(folder_.Files(), testing::Contains("blobs/notes.txt"));
}

}  // namespace
}  // namespace kiln
