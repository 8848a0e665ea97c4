// The queue, slots, real job processes and delivery together, as a local run uses them.
#include <google/protobuf/wrappers.pb.h>

#include <future>

#include "service/client/delivery.h"
#include "tests/support/folder.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

absl::Status IgnoreProgress(uint64_t, uint64_t) { return absl::OkStatus(); }

class LocalRunTest : public testing::Test {
 protected:
  // `tasks` is as tests/service/probe_job.cc reads it.
  v1::Job Run(const std::string& tasks) {
    backend_.reset();
    backend_ = Must(NewLocalBackend({.cache_folder = cache_.path(),
                                     .cache_bytes = cache_bytes_,
                                     .threads = 2,
                                     .max_processes = 2,
                                     .job_program = SiblingProgram("probe-job")}));
    google::protobuf::StringValue spec;
    spec.set_value(tasks);
    Submission submission;
    submission.request.mutable_spec()->PackFrom(spec);
    v1::Job job =
        Must(backend_->Wait(Must(backend_->Submit(submission, IgnoreProgress)).id(), [](const v1::Job&) {}));
    results_ = Must(ListAllResults(*backend_, job.id()));
    Must(Deliver(*backend_, results_, {out_.path()}, {}, IgnoreProgress));
    return job;
  }

  TestFolder cache_;
  TestFolder out_;
  uint64_t cache_bytes_ = UINT64_MAX;
  std::unique_ptr<Backend> backend_;
  v1::ListResultsResponse results_;
};

TEST_F(LocalRunTest, FeedsOutputsDownAGraphAndCachesEachStep) {
  EXPECT_FALSE(Run("a ok\nb ok 0\nc ok 0\nd ok 1 2").cached());
  EXPECT_EQ(Must(ReadFile(out_ / "d.txt")), "d(b(a))(c(a))");
  EXPECT_TRUE(Run("a ok\nb ok 0\nc ok 0\nd ok 1 2").cached());
  // The changed task gives the same file, so what reads it is still cached.
  EXPECT_EQ(Run("a ok\nb changed 0\nc ok 0\nd ok 1 2").tasks().cached(), 3);
}

TEST_F(LocalRunTest, DeliversWhatSucceededAndLeavesTheRestAlone) {
  out_.Write("b.txt", "from an earlier run");
  const v1::Job job = Run("a ok\nb refuse\nc ok 1");
  EXPECT_EQ(job.state(), v1::JOB_STATE_FAILED);
  EXPECT_FALSE(job.faulted());
  EXPECT_THAT(out_.Files(), ElementsAre("a.txt", "b.txt"));
  EXPECT_EQ(Must(ReadFile(out_ / "b.txt")), "from an earlier run");
}

TEST_F(LocalRunTest, GivesUpOnACrashAfterThreeRetries) {
  EXPECT_TRUE(Run("a crash\nb ok").faulted());
  EXPECT_THAT(results_.problems(0).message(), HasSubstr("a failed 4 times"));
  EXPECT_THAT(out_.Files(), ElementsAre("b.txt"));
}

TEST_F(LocalRunTest, KeepsTheCacheWithinItsBound) {
  cache_bytes_ = 0;
  Run("a ok");
  backend_.reset();
  EXPECT_THAT(cache_.Files(), ElementsAre("users.lock"));
}

TEST_F(LocalRunTest, DeliveryTouchesOnlyChangedFilesAndRemovesNoneForItsNameAlone) {
  Run("a ok");
  const auto written = std::filesystem::last_write_time(out_ / "a.txt") - std::chrono::hours(5);
  std::filesystem::last_write_time(out_ / "a.txt", written);
  out_.Write("old.txt", "");
  for (const char* name : {"*.txt", "old.txt"}) results_.add_stale_files()->add_names(name);
  Must(Deliver(*backend_, results_, {out_.path()}, {}, IgnoreProgress));
  EXPECT_THAT(out_.Files(), ElementsAre("a.txt", "old.txt"));
  EXPECT_EQ(std::filesystem::last_write_time(out_ / "a.txt"), written);
}

TEST_F(LocalRunTest, DeliveriesIntoOneFolderTakeTurns) {
  Run("a ok");
  const TestFolder contested;
  std::future<absl::Status> delivery;
  {
    const Descriptor other_delivery = LockFolder(contested.path());
    delivery = std::async(std::launch::async, [&] {
      return Deliver(*backend_, results_, {contested.path()}, {}, IgnoreProgress).status();
    });
    EXPECT_EQ(delivery.wait_for(std::chrono::milliseconds(200)), std::future_status::timeout);
    EXPECT_THAT(contested.Files(), testing::IsEmpty());
  }
  Must(delivery.get());
  EXPECT_THAT(contested.Files(), ElementsAre("a.txt"));
}

TEST_F(LocalRunTest, DeliveryWritesNothingUnlessEveryFileIsRight) {
  Run("a ok\nb ok");
  const TestFolder elsewhere;
  v1::ListResultsResponse hostile = results_;
  hostile.mutable_files(1)->set_path("../b.txt");
  EXPECT_FALSE(Deliver(*backend_, hostile, {elsewhere / "out"}, {}, IgnoreProgress).ok());
  hostile = results_;
  hostile.mutable_files(1)->mutable_blob()->set_size_bytes(99);
  EXPECT_FALSE(Deliver(*backend_, hostile, {elsewhere / "out"}, {}, IgnoreProgress).ok());
  hostile = results_;
  hostile.add_stale_files()->add_names("../a.txt");
  EXPECT_FALSE(Deliver(*backend_, hostile, {elsewhere / "out"}, {}, IgnoreProgress).ok());
  EXPECT_THAT(elsewhere.Files(), testing::IsEmpty());
}

}  // namespace
}  // namespace kiln
