// The queue's rules, with the test as its worker and a clock that moves only when told.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <sqlite3.h>

#include "tests/service/queue_fixture.h"

namespace kiln {
namespace {

using testing::ElementsAre;

class QueueTest : public SharedQueueFixture {};

INSTANTIATE_TEST_SUITE_P(, QueueTest, BothDatabases(), NameOfParameter);

TEST_P(QueueTest, RunsByPriorityThenAgeAmongDevicesThatTheWorkerHas) {
  std::vector<std::string> ids;
  for (const auto& [priority, device] : {std::pair(0, ""), {5, "software"}, {9, "gpu"}, {-1, ""}, {5, ""}}) {
    request_.mutable_options()->set_priority(priority);
    request_.mutable_options()->set_device(device);
    ids.push_back(Submit(std::to_string(ids.size())));
  }
  worker_.add_devices("software");
  for (const int next : {1, 4, 0, 3}) EXPECT_EQ(Claim().lease().job_id(), ids[next]);
  EXPECT_EQ(Claim().name(), "");
}

TEST_P(QueueTest, AKeyMakesOneJobOfOneRequest) {
  EXPECT_NE(Submit("same"), Submit("same"));
  request_.set_idempotency_key("key");
  EXPECT_EQ(Submit("same"), Submit("same"));
  request_.mutable_spec()->set_value("other");
  EXPECT_TRUE(absl::IsAlreadyExists(queue_.Submit("test", request_).status()));
}

TEST_P(QueueTest, AHealthyTaskOutlivesManyLeases) {
  const std::string id = Start("a", {{}, {}});
  const v1::Assignment task = Claim();
  for (int i = 0; i < 100; ++i) {
    Pass(Queue::kLeaseTime * 9 / 10);
    Must(Renew(task, 0.5));
  }
  EXPECT_EQ(Get(id).progress(), 0.25);
  EXPECT_TRUE(Finish(task, Success()).ok());
}

TEST_P(QueueTest, AWorkerThatReturnsTooLateIsFencedOff) {
  const std::string id = Start("a");
  const v1::Assignment late = Claim();
  Pass(Queue::kLeaseTime);
  const v1::Assignment second = Claim();
  EXPECT_EQ(second.lease().attempt(), 2);
  EXPECT_TRUE(absl::IsAborted(Renew(late)));
  EXPECT_TRUE(absl::IsAborted(Finish(late, Success("late"))));
  Must(Finish(second, Success("second")));
  EXPECT_TRUE(absl::IsAborted(Finish(late, Success("late"))));
  EXPECT_EQ(Results(id).files(0).path(), "second");
}

TEST_P(QueueTest, ARepeatedReportCountsOnce) {
  const std::string id = Start("a", {{}, {}});
  const v1::Assignment task = Claim();
  Result result = Success();
  (*result.mutable_stats())["sprites"] = 1;
  Must(Finish(task, result));
  Must(Finish(task, result));
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_RUNNING);
  EXPECT_EQ(Get(id).stats().at("sprites"), 1);
}

TEST_P(QueueTest, FaultsAreRetriedThreeTimesAndHandingBackIsNoFault) {
  const std::string id = Start("a");
  Must(Finish(Claim(), Fault()));
  Claim();
  Pass(Queue::kLeaseTime);
  Must(Finish(Claim(), FailedResult(Result::OUTCOME_HANDED_BACK, "machine-failed", "")));
  Must(Finish(Claim(), Fault()));
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_RUNNING);
  Must(Finish(Claim(), Fault()));
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_FAILED);
  EXPECT_TRUE(Get(id).faulted());
}

TEST_P(QueueTest, BadInputFailsAtOnceSkipsDependantsAndCanBeRetried) {
  const std::string id = Start("a", {{}, {}, {0, 1}, {2}});
  Must(Finish(Claim(), Refusal()));
  Must(Finish(Claim(), Success("one")));
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_FAILED);
  EXPECT_EQ(Get(id).tasks().skipped(), 2);
  EXPECT_FALSE(Get(id).faulted());

  EXPECT_EQ(Must(queue_.Retry(id)).state(), v1::JOB_STATE_QUEUED);
  EXPECT_EQ(Results(id).problems_size(), 0);
  Must(Finish(Claim(), Success("zero")));
  const v1::Assignment joined = Claim();
  EXPECT_EQ(joined.task().inputs_size(), 2);
  Must(Finish(joined, Success()));
  Must(Finish(Claim(), Success()));
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_SUCCEEDED);
  EXPECT_TRUE(absl::IsFailedPrecondition(queue_.Retry(id).status()));
}

TEST_P(QueueTest, CancellingEndsLeasesForGood) {
  const std::string id = Start("a", {{}, {}});
  const v1::Assignment task = Claim();
  EXPECT_EQ(Must(queue_.Cancel(id)).state(), v1::JOB_STATE_CANCELLED);
  EXPECT_TRUE(absl::IsAborted(Renew(task)));
  EXPECT_EQ(Claim().name(), "");
  Must(queue_.Retry(id));
  EXPECT_EQ(Claim().name(), task.name());
  EXPECT_TRUE(absl::IsAborted(Finish(task, Success())));
}

TEST_P(QueueTest, TheCacheAnswersOnlyWhatTheJobAllows) {
  Start("a");
  Result result = Success("file");
  result.mutable_fingerprint()->set_renderer("llvmpipe");
  result.mutable_fingerprint()->set_software(true);
  Must(Finish(Claim(), result));
  v1::JobOptions& options = *request_.mutable_options();
  options.set_priority(3);
  options.set_threads(7);
  for (const auto& [device, hit] :
       {std::pair("", true), {"software", true}, {"0", true}, {"gpu", false}, {"1", false}}) {
    options.set_device(device);
    EXPECT_EQ(Get(Submit("a")).cached(), hit) << device;
  }
  options.clear_device();
  EXPECT_FALSE(Must(Queue(*database_.Open(), *results_, {.build = "another build"}).Submit("test", request_))
                   .cached());
  options.set_no_cache(true);
  EXPECT_FALSE(Get(Submit("a")).cached());
  options.set_no_cache(false);
  std::filesystem::remove(blobs_->PathOf(BlobOf("file").sha256()));
  EXPECT_FALSE(Get(Submit("a")).cached());
}

TEST_P(QueueTest, AnInputMustBeStoredWholeAndOddTextIsHarmless) {
  *request_.add_inputs() = Upload("model");
  request_.set_title(std::string("'\0\"", 3));
  request_.set_owner(request_.title());
  request_.set_idempotency_key(request_.title());
  EXPECT_EQ(Get(Submit("a")).title(), R"('\x00")");
  EXPECT_TRUE(absl::IsNotFound(queue_.Get(request_.title()).status()));
  request_.clear_idempotency_key();
  request_.mutable_inputs(0)->mutable_blob()->set_size_bytes(4);
  EXPECT_TRUE(absl::IsFailedPrecondition(queue_.Submit("test", request_).status()));
  *request_.mutable_inputs(0) = Upload("lost");
  Must(blobs_->Remove(DigestOf("lost")));
  EXPECT_TRUE(absl::IsFailedPrecondition(queue_.Submit("test", request_).status()));
}

TEST_P(QueueTest, StrictFailsOnACachedWarningToo) {
  Start("a");
  Result result = Success("file");
  result.add_problems()->set_severity(v1::Problem::SEVERITY_WARNING);
  Must(Finish(Claim(), result));
  request_.mutable_options()->set_strict(true);
  const std::string id = Submit("a");
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_FAILED);
  EXPECT_EQ(Results(id).files_size(), 0);
}

TEST_P(QueueTest, RefusesResultsThatLeaveTheTreeOrLoop) {
  Submit("a");
  const v1::Assignment planning = Claim();
  EXPECT_TRUE(absl::IsInvalidArgument(Finish(planning, Success("../up"))));
  Result unsent = Success("a");
  *unsent.mutable_files(0)->mutable_blob() = BlobOf("never uploaded");
  EXPECT_TRUE(absl::IsFailedPrecondition(Finish(planning, unsent)));
  Result looping = Success();
  looping.mutable_plan()->add_tasks()->add_dependencies()->set_task(0);
  EXPECT_TRUE(absl::IsInvalidArgument(Finish(planning, looping)));
}

TEST_P(QueueTest, PagesLongResultsWithoutLossOrRepeats) {
  const std::string id = Start("a", {{}, {}});
  const v1::Blob blob = Upload("frame").blob();
  std::vector<std::string> want;
  for (int task = 0; task < 2; ++task) {
    Result result = Success();
    for (int i = 0; i < 15'000; ++i) {
      result.add_files()->set_path(want.emplace_back("frames/" + std::to_string(want.size())));
      *result.mutable_files(i)->mutable_blob() = blob;
    }
    Must(Finish(Claim(), result));
  }
  std::vector<std::string> listed;
  int pages = 0;
  for (std::string token; pages == 0 || !token.empty(); ++pages) {
    const v1::ListResultsResponse page = Results(id, token);
    for (const v1::File& file : page.files()) listed.push_back(file.path());
    token = page.next_page_token();
  }
  EXPECT_EQ(pages, 3);
  EXPECT_TRUE(listed == want);
}

TEST_P(QueueTest, ListsNewestFirstInPagesThatNewJobsDoNotShift) {
  const std::vector<std::string> ids = {Submit("0"), Submit("1"), Submit("2")};
  v1::ListJobsRequest request;
  request.set_page_size(2);
  const v1::ListJobsResponse first = Must(queue_.List(request));
  Submit("3");
  request.set_page_token(first.next_page_token());
  const v1::ListJobsResponse second = Must(queue_.List(request));
  EXPECT_THAT((std::vector{first.jobs(0).id(), first.jobs(1).id(), second.jobs(0).id()}),
              ElementsAre(ids[2], ids[1], ids[0]));
  EXPECT_EQ(second.next_page_token(), "");
}

TEST_P(QueueTest, ListsOnlyWhatMatchesEveryFilter) {
  for (const auto& [owner, title] : {std::pair("art", "Fire_100%"), {"art", "fire 1000"}, {"ci", "Ice!"}}) {
    request_.set_owner(owner);
    request_.set_title(title);
    Submit(title);
  }
  const auto titles = [&](const std::string& owner, const std::string& kind, const std::string& title) {
    v1::ListJobsRequest request;
    request.set_owner(owner);
    request.set_kind(kind);
    request.set_title(title);
    const v1::ListJobsResponse response = Must(queue_.List(request));
    std::string found;
    for (const v1::Job& job : response.jobs()) found += job.title() + ';';
    return found;
  };
  EXPECT_EQ(titles("ci", "test", ""), "Ice!;");
  EXPECT_EQ(titles("", "", "FIRE"), "fire 1000;Fire_100%;");
  EXPECT_EQ(titles("ci", "", "fire") + titles("", "bake", ""), "");
  // SQL's wildcards and our escape are plain letters.
  EXPECT_EQ(titles("", "", "_") + titles("", "", "%") + titles("", "", "!"), "Fire_100%;Fire_100%;Ice!;");
}

TEST_P(QueueTest, ANewPriorityHoldsForTasksThatWait) {
  Submit("first");
  const std::string urgent = Submit("urgent");
  EXPECT_EQ(Must(queue_.SetPriority(urgent, 3)).options().priority(), 3);
  EXPECT_EQ(Claim().lease().job_id(), urgent);
  Must(queue_.Cancel(urgent));
  EXPECT_TRUE(absl::IsFailedPrecondition(queue_.SetPriority(urgent, 4).status()));
}

TEST_P(QueueTest, ThePreviewIsTheLatestThatFitsAndEndsWithItsTask) {
  const std::string id = Start("a");
  const v1::Assignment task = Claim();
  EXPECT_EQ(Must(queue_.Preview(id)), "");
  const std::string latest("\xff\xd8\0frame", 8);
  for (const std::string& preview : {std::string("old"), latest, std::string(), std::string(300'000, 'x')}) {
    v1::RenewLeaseRequest request;
    *request.mutable_lease() = task.lease();
    request.set_preview(preview);
    Must(queue_.Renew(request));
  }
  EXPECT_EQ(Must(queue_.Preview(id)), latest);
  Must(Finish(task, Success()));
  EXPECT_EQ(Must(queue_.Preview(id)), "");
}

// Counts the instructions that SQLite runs, on connections that are opened while it lives.
class InstructionCounter {
 public:
  InstructionCounter() { sqlite3_auto_extension(reinterpret_cast<void (*)()>(&Attach)); }
  ~InstructionCounter() { sqlite3_reset_auto_extension(); }

  static inline int64_t count = 0;

 private:
  static int Attach(sqlite3* connection, char** /*error*/, const sqlite3_api_routines* /*api*/) {
    sqlite3_progress_handler(
        connection, 1, [](void*) { return ++count, 0; }, nullptr);
    return SQLITE_OK;
  }
};

class CountedQueueTest : InstructionCounter, public QueueFixture {
 protected:
  int64_t CostOfAJob(const std::string& name) {
    const int64_t before = count;
    Start(name);
    Must(Finish(Claim(), Success(name)));
    Pass();
    v1::ListJobsRequest request;
    request.set_page_size(1);
    Must(queue_.List(request));
    request.set_state(v1::JOB_STATE_FAILED);
    Must(queue_.List(request));
    Must(queue_.Stats());
    return count - before;
  }
};

TEST_F(CountedQueueTest, AHundredThousandFinishedJobsCostNothing) {
  CostOfAJob("first");
  const int64_t with_none = CostOfAJob("second");
  Must(database_.Connect()->RunScript(R"sql(
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 100000)
    INSERT INTO jobs (id, owner, kind, lower_title, state, finished_ms, record)
      SELECT n, owner, kind, lower_title, state, finished_ms, record FROM numbers, jobs WHERE sequence = 1;
    INSERT INTO tasks (job_id, task, job_sequence, record) SELECT id, 0, sequence, '' FROM jobs WHERE sequence > 2;
    INSERT INTO logs (job_id, time_ms, task_name, line) SELECT id, 0, '', 'succeeded' FROM jobs)sql"));
  EXPECT_GT(with_none, 1000);
  EXPECT_LT(CostOfAJob("third"), with_none * 11 / 10);
}

RC_GTEST_FIXTURE_PROP(QueueFixture, AnyGraphEndsWithEachTaskDoneOnceAndInOrder, ()) {
  std::vector<std::vector<int>> graph(*rc::gen::inRange(1, 9));
  for (int i = 1; i < std::ssize(graph); ++i) {
    graph[i] = *rc::gen::resize(
        3, rc::gen::container<std::vector<int>>(rc::gen::resize(100, rc::gen::inRange(0, i))));
  }
  const std::string id = Start("a", graph);
  std::vector<int> done(graph.size());
  const auto step = [&](int mishap) {
    if (IsFinished(Get(id).state())) Must(queue_.Retry(id));
    const v1::Assignment task = Claim();
    const int index = task.lease().task() - 1;
    RC_ASSERT(index >= 0);
    for (const int dependency : graph[index]) RC_ASSERT(done[dependency] == 1);
    if (mishap == 1) Must(Finish(task, Fault()));
    if (mishap == 2) Must(Finish(task, Refusal()));
    if (mishap == 3) Must(queue_.Cancel(id));
    if (mishap == 4) Pass(Queue::kLeaseTime);
    if (mishap == 0) Must(Finish(task, Success()));
    done[index] += mishap == 0 ? 1 : 0;
  };
  for (int steps = 0; Get(id).state() != v1::JOB_STATE_SUCCEEDED; ++steps) {
    step(steps < 30 ? *rc::gen::element(0, 0, 1, 2, 3, 4) : 0);
  }
  RC_ASSERT(done == std::vector<int>(graph.size(), 1));
  RC_ASSERT(Get(id).tasks().succeeded() == std::ssize(graph));
}

}  // namespace
}  // namespace kiln
