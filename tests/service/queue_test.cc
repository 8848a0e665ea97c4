// The queue's rules, with the test as its worker and a clock that moves only when told.
#include "service/queue/queue.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "service/messages.h"
#include "service/store/blob_folder.h"
#include "service/store/sqlite_store.h"
#include "tests/support/folder.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using Result = v1::TaskResult;

constexpr const char* kBuild = "this build";

Result Fault() { return FailedResult(Result::OUTCOME_FAULT, "crash", "it crashed"); }
Result Refusal() { return FailedResult(Result::OUTCOME_REFUSED, "bad", "it is bad"); }

class QueueTest : public testing::Test {
 protected:
  std::string Submit(const std::string& spec) {
    request_.mutable_spec()->set_value(spec);
    return Must(queue_.Submit("test", request_)).id();
  }

  // Submits a job and plans one task for each list of dependencies.
  std::string Start(const std::string& name, const std::vector<std::vector<int>>& tasks = {{}}) {
    std::string id = Submit(name);
    Result result = Success();
    for (const std::vector<int>& dependencies : tasks) {
      v1::PlannedTask& task = *result.mutable_plan()->add_tasks();
      task.set_name(name + std::to_string(result.plan().tasks_size() - 1));
      task.mutable_spec()->set_value(task.name());
      for (const int dependency : dependencies) task.add_dependencies()->set_task(dependency);
    }
    Must(Finish(Claim(), result));
    return id;
  }

  // With no task, the name is empty.
  v1::Assignment Claim() { return Must(queue_.Claim(worker_)).assignment(); }

  Result Success(const std::string& file = "") {
    Result result;
    result.set_outcome(Result::OUTCOME_SUCCEEDED);
    result.mutable_fingerprint()->set_build(kBuild);
    if (file.empty()) return result;
    result.add_files()->set_path(file);
    *result.mutable_files(0)->mutable_blob() = BlobOf(file);
    Must(blobs_->Write(std::array{IncomingBlob{BlobOf(file), SourceOf(file)}}));
    return result;
  }

  absl::Status Finish(const v1::Assignment& assignment, const Result& result) {
    v1::FinishTaskRequest request;
    *request.mutable_lease() = assignment.lease();
    *request.mutable_result() = result;
    return queue_.Finish(request);
  }

  absl::Status Renew(const v1::Assignment& assignment, double progress = 0) {
    v1::RenewLeaseRequest request;
    *request.mutable_lease() = assignment.lease();
    request.set_progress(progress);
    return queue_.Renew(request);
  }

  void Pass(std::chrono::milliseconds time) {
    now_ms_ += time.count();
    Must(queue_.ExpireLeases());
  }

  v1::Job Get(const std::string& id) { return Must(queue_.Get(id)); }

  v1::ListResultsResponse Results(const std::string& id, const std::string& token = "") {
    v1::ListResultsRequest request;
    request.set_id(id);
    request.set_page_token(token);
    return Must(queue_.ListResults(request));
  }

  void SetUp() override { worker_.add_devices(""); }

  int64_t now_ms_ = 1000;
  TestFolder folder_;
  std::unique_ptr<Store> store_ = Must(OpenSqliteStore(":memory:", [this] { return now_ms_; }));
  std::unique_ptr<BlobFolder> blobs_ = Must(BlobFolder::Open(folder_.path(), BlobFolder::Use::kCache));
  Queue queue_{*store_, *blobs_, kBuild};
  v1::SubmitJobRequest request_;
  v1::Worker worker_;
};

TEST_F(QueueTest, RunsByPriorityThenAgeAmongDevicesThatTheWorkerHas) {
  std::vector<std::string> ids;
  for (const auto& [priority, device] : {std::pair(0, ""), {5, "software"}, {9, "gpu"}, {-1, ""}, {5, ""}}) {
    request_.mutable_options()->set_priority(priority);
    request_.mutable_options()->set_device(device);
    ids.push_back(Submit("job"));
  }
  worker_.add_devices("software");
  for (const int next : {1, 4, 0, 3}) EXPECT_EQ(Claim().lease().job_id(), ids[next]);
  EXPECT_EQ(Claim().name(), "");
}

TEST_F(QueueTest, AKeyMakesOneJobOfOneRequest) {
  EXPECT_NE(Submit("same"), Submit("same"));
  request_.set_idempotency_key("key");
  EXPECT_EQ(Submit("same"), Submit("same"));
  request_.mutable_spec()->set_value("other");
  EXPECT_TRUE(absl::IsAlreadyExists(queue_.Submit("test", request_).status()));
}

TEST_F(QueueTest, AHealthyTaskOutlivesManyLeases) {
  const std::string id = Start("a", {{}, {}});
  const v1::Assignment task = Claim();
  for (int i = 0; i < 100; ++i) {
    Pass(Queue::kLeaseTime * 9 / 10);
    Must(Renew(task, 0.5));
  }
  EXPECT_EQ(Get(id).progress(), 0.25);
  EXPECT_TRUE(Finish(task, Success()).ok());
}

TEST_F(QueueTest, AWorkerThatReturnsTooLateIsFencedOff) {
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

TEST_F(QueueTest, ARepeatedReportCountsOnce) {
  const std::string id = Start("a", {{}, {}});
  const v1::Assignment task = Claim();
  Result result = Success();
  (*result.mutable_stats())["sprites"] = 1;
  Must(Finish(task, result));
  Must(Finish(task, result));
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_RUNNING);
  EXPECT_EQ(Get(id).stats().at("sprites"), 1);
}

TEST_F(QueueTest, FaultsAreRetriedThreeTimesAndHandingBackIsNoFault) {
  const std::string id = Start("a");
  Must(Finish(Claim(), Fault()));
  Claim();
  Pass(Queue::kLeaseTime);
  Must(Finish(Claim(), FailedResult(Result::OUTCOME_HANDED_BACK, "", "")));
  Must(Finish(Claim(), Fault()));
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_RUNNING);
  Must(Finish(Claim(), Fault()));
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_FAILED);
  EXPECT_TRUE(Get(id).faulted());
}

TEST_F(QueueTest, AnOutageOfTheQueueCostsNoLease) {
  Start("a");
  const v1::Assignment task = Claim();
  now_ms_ += 3'600'000;
  Must(queue_.ExtendLeases());
  Pass(Queue::kLeaseTime / 2);
  EXPECT_TRUE(Renew(task).ok());
}

TEST_F(QueueTest, BadInputFailsAtOnceSkipsDependantsAndCanBeRetried) {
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

TEST_F(QueueTest, CancellingEndsLeasesForGood) {
  const std::string id = Start("a", {{}, {}});
  const v1::Assignment task = Claim();
  EXPECT_EQ(Must(queue_.Cancel(id)).state(), v1::JOB_STATE_CANCELLED);
  EXPECT_TRUE(absl::IsAborted(Renew(task)));
  EXPECT_EQ(Claim().name(), "");
  Must(queue_.Retry(id));
  EXPECT_EQ(Claim().name(), task.name());
  EXPECT_TRUE(absl::IsAborted(Finish(task, Success())));
}

TEST_F(QueueTest, TheCacheAnswersOnlyWhatTheJobAllows) {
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
  EXPECT_FALSE(Must(Queue(*store_, *blobs_, "another build").Submit("test", request_)).cached());
  options.set_no_cache(true);
  EXPECT_FALSE(Get(Submit("a")).cached());
  options.set_no_cache(false);
  std::filesystem::remove(blobs_->PathOf(BlobOf("file").sha256()));
  EXPECT_FALSE(Get(Submit("a")).cached());
}

TEST_F(QueueTest, StrictFailsOnACachedWarningToo) {
  Start("a");
  Result result = Success("file");
  result.add_problems()->set_severity(v1::Problem::SEVERITY_WARNING);
  Must(Finish(Claim(), result));
  request_.mutable_options()->set_strict(true);
  const std::string id = Submit("a");
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_FAILED);
  EXPECT_EQ(Results(id).files_size(), 0);
}

TEST_F(QueueTest, RefusesResultsThatLeaveTheTreeOrLoop) {
  Submit("a");
  const v1::Assignment planning = Claim();
  EXPECT_TRUE(absl::IsInvalidArgument(Finish(planning, Success("../up"))));
  Result looping = Success();
  looping.mutable_plan()->add_tasks()->add_dependencies()->set_task(0);
  EXPECT_TRUE(absl::IsInvalidArgument(Finish(planning, looping)));
}

TEST_F(QueueTest, PagesLongResultsWithoutLossOrRepeats) {
  const std::string id = Start("a", {{}, {}});
  std::vector<std::string> want;
  for (int task = 0; task < 2; ++task) {
    Result result = Success();
    for (int i = 0; i < 15'000; ++i) {
      result.add_files()->set_path(want.emplace_back("frames/" + std::to_string(want.size())));
      *result.mutable_files(i)->mutable_blob() = BlobOf("");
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

TEST_F(QueueTest, ListsNewestFirstInPagesThatNewJobsDoNotShift) {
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

RC_GTEST_FIXTURE_PROP(QueueTest, AnyGraphEndsWithEachTaskDoneOnceAndInOrder, ()) {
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
