// The queue's rules for many workers, owners and daemons.
#include <deque>
#include <future>
#include <thread>

#include "tests/service/queue_fixture.h"

namespace kiln {
namespace {

using std::chrono::hours;
using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;

// A folder that claims to be far away, and that notices being asked within a transaction.
class DistantBlobs : public BlobStore {
 public:
  DistantBlobs(BlobStore& content, std::function<void()> on_question)
      : content_(content), on_question_(std::move(on_question)) {}

  absl::StatusOr<std::vector<v1::Blob>> FindMissing(std::span<const v1::Blob> blobs) override {
    on_question_();
    return content_.FindMissing(blobs);
  }
  absl::Status Read(const std::string& sha256, const ChunkSink& sink) override {
    return content_.Read(sha256, sink);
  }
  absl::Status ReadPart(const std::string& sha256, uint64_t offset, uint64_t bytes,
                        const ChunkSink& sink) override {
    return content_.ReadPart(sha256, offset, bytes, sink);
  }
  absl::Status Write(std::span<const IncomingBlob> blobs) override { return content_.Write(blobs); }
  absl::Status Remove(const std::string& sha256) override {
    on_question_();
    return content_.Remove(sha256);
  }
  absl::StatusOr<std::string> ReadNote(const std::string& name) override { return content_.ReadNote(name); }
  absl::Status WriteNote(const std::string& name, std::string_view text) override {
    return content_.WriteNote(name, text);
  }
  bool is_remote() const override { return true; }

 private:
  BlobStore& content_;
  std::function<void()> on_question_;
};

class FarmTest : public SharedQueueFixture {
 protected:
  // Three parts, and a task that joins them.
  Result PlanOfParts() {
    Result plan = PlanOf("film", {{}, {}, {}, {0, 1, 2}});
    for (int i = 0; i < 3; ++i) plan.mutable_plan()->mutable_tasks(i)->set_first_part(0);
    return plan;
  }

  Result DrawnOn(const v1::Worker& worker) {
    Result result = Success();
    result.mutable_fingerprint()->set_renderer(worker.renderer());
    (*result.mutable_stats())["sprites"] = 5;
    result.add_problems()->set_message("the same in each");
    return result;
  }

  // Their last calls are written down a second late.
  void LoseAllWorkers() {
    Pass(seconds(1));
    Pass(seconds(6));
  }

  // Only that worker is heard from meanwhile, and it must get nothing until the end.
  v1::Assignment ClaimAfter(seconds time, const v1::Worker& worker) {
    for (seconds passed{}; passed < time; ++passed) {
      EXPECT_EQ(Claim(worker).name(), "") << passed.count();
      Pass(seconds(1));
    }
    return Claim(worker);
  }

  int64_t Purge(const std::string& job, const std::string& worker) {
    v1::PurgeCacheRequest request;
    job.empty() ? request.set_worker(worker) : request.set_job_id(job);
    return Must(queue_.Purge(request)).results();
  }

  void Collect(Retention retention) {
    Must(BlobLedger(*store_, *blobs_, retention).Collect([] { return true; }));
  }
  bool IsStored(const std::string& content) const { return blobs_->Has(BlobOf(content)); }

  v1::Worker other_ = NewWorker("second");
};

INSTANTIATE_TEST_SUITE_P(, FarmTest, BothDatabases(), NameOfParameter);

TEST_P(FarmTest, ThousandsOfOneOwnersTasksOrJobsLetAnothersThrough) {
  request_.set_owner("pipeline");
  Start("big", std::vector<std::vector<int>>(2000));
  for (int i = 0; i < 50; ++i) Submit(std::to_string(i));
  EXPECT_EQ(Claim().name(), "big0");
  request_.set_owner("artist");
  Start("small");
  EXPECT_THAT((std::vector{Claim().name(), Claim().name(), Claim().name()}),
              ElementsAre("big1", "small0", "big2"));
}

TEST_P(FarmTest, AJobNeedsAllItsTagsAndSaysWhatItWaitsFor) {
  request_.mutable_options()->add_tags("big");
  request_.mutable_options()->add_tags("linux");
  const std::string id = Submit("a");
  worker_.add_tags("linux");
  EXPECT_EQ(Claim().name(), "");
  EXPECT_EQ(Get(id).waiting_for(), "a worker tagged big, linux");
  *other_.mutable_tags() = request_.options().tags();
  EXPECT_EQ(Claim(other_).lease().job_id(), id);
  Pass();
  EXPECT_EQ(Get(id).waiting_for(), "");
  EXPECT_EQ(Get(Submit("b")).waiting_for(), "a free slot (1 busy)");
}

TEST_P(FarmTest, ARetryWaitsForAnotherWorkerButNotForEver) {
  Start("a");
  const v1::Assignment first = Claim();
  Claim(other_);
  Must(Finish(first, Fault()));
  EXPECT_EQ(Claim().name(), "");
  Must(Finish(Claim(other_), Fault()));
  EXPECT_EQ(Claim(other_).name(), "");
  // Once the first worker has been silent for long enough, there is no other.
  EXPECT_EQ(ClaimAfter(seconds(7), other_).lease().attempt(), 3);
}

TEST_P(FarmTest, AWorkerIsSetAsideOnlyWhenItsFailuresSucceedElsewhere) {
  const auto is_set_aside = [&] { return Must(queue_.ListWorkers()).workers(0).set_aside(); };
  Claim(other_);
  for (const Result& second : {Refusal(), Fault(), Success()}) {
    EXPECT_FALSE(is_set_aside());
    for (int i = 0; i < WorkerPool::kStrikesAllowed; ++i) {
      const std::string id = Start(RandomHex(8));
      Must(Finish(Claim(), Fault()));
      Must(Finish(Claim(other_), second));
      Must(queue_.Cancel(id));
      Pass();
    }
  }
  EXPECT_TRUE(is_set_aside());
  Submit("more");
  EXPECT_EQ(Claim().name(), "");
  Pass(std::chrono::milliseconds(WorkerPool::kSetAsideMs));
  EXPECT_EQ(Claim().name(), "plan");
}

TEST_P(FarmTest, IdenticalJobsInFlightRunOnceAndSurviveEachOthersCancelling) {
  const std::string first = Submit("same");
  const std::string second = Submit("same");
  const v1::Assignment planning = Claim();
  EXPECT_EQ(Claim(other_).name(), "");
  EXPECT_THAT(Get(second).waiting_for(), HasSubstr(first));
  Must(Finish(planning, PlanOf("a", {{}, {}})));
  Pass();
  Must(Finish(Claim(), Success("zero")));
  EXPECT_EQ(Claim().lease().job_id(), first);
  EXPECT_EQ(Claim(other_).name(), "");
  Must(queue_.Cancel(first));
  Pass();
  Must(Finish(Claim(other_), Success("one")));
  EXPECT_EQ(Get(second).state(), v1::JOB_STATE_SUCCEEDED);
  EXPECT_EQ(Get(second).tasks().cached(), 1);
  EXPECT_EQ(Results(second).files_size(), 2);
}

TEST_P(FarmTest, PartsKeepToOneRendererAndSpeakOnce) {
  const v1::Worker gpu = NewWorker("third", "NVIDIA");
  const std::string id = Submit("film");
  Must(Finish(Claim(gpu), PlanOfParts()));
  const v1::Assignment first = Claim();
  EXPECT_EQ(Claim(gpu).name(), "");
  for (const v1::Assignment& part : {first, Claim(other_), Claim(other_)})
    Must(Finish(part, DrawnOn(worker_)));
  Must(Finish(Claim(gpu), Success()));
  EXPECT_EQ(Get(id).stats().at("sprites"), 5);
  EXPECT_EQ(Results(id).problems_size(), 1);
}

TEST_P(FarmTest, AJobWhoseRendererHasGoneStartsOverAndFencesOffTheOldParts) {
  const v1::Worker gpu = NewWorker("third", "NVIDIA");
  const std::string id = Submit("film");
  Must(Finish(Claim(), PlanOfParts()));
  Must(Finish(Claim(), DrawnOn(worker_)));
  const v1::Assignment abandoned = Claim();
  LoseAllWorkers();
  Claim(gpu);
  EXPECT_THAT(Get(id).waiting_for(), HasSubstr("a worker with llvmpipe"));
  const v1::Assignment again = ClaimAfter(seconds(16), gpu);
  EXPECT_EQ(again.name(), "film0");
  const v1::Assignment rival = Claim(gpu);
  EXPECT_TRUE(absl::IsAborted(Finish(abandoned, DrawnOn(worker_))));
  for (const v1::Assignment& part : {again, rival, Claim(gpu)}) Must(Finish(part, DrawnOn(gpu)));
  Must(Finish(Claim(gpu), Success()));
  EXPECT_EQ(Get(id).state(), v1::JOB_STATE_SUCCEEDED);
  EXPECT_EQ(Get(id).renderer(), "NVIDIA");
}

TEST_P(FarmTest, AJobKeepsToTheBuildThatPlannedItUntilAnUpgradeEndsThat) {
  const std::string id = Start("a", {{}, {}});
  Must(Finish(Claim(), Success("old")));
  worker_ = NewWorker("upgraded", "llvmpipe", "next build");
  LoseAllWorkers();
  Must(Finish(ClaimAfter(seconds(16), worker_), PlanOf("b", {{}})));
  Must(Finish(Claim(), Success("new")));
  ASSERT_EQ(Results(id).files_size(), 1);
  EXPECT_EQ(Results(id).files(0).path(), "new");
  // Though the daemon is still of the old build.
  EXPECT_TRUE(Get(Submit("a")).cached());
}

TEST_P(FarmTest, OneMachinesOrOneJobsResultsCanBePurged) {
  const std::string id = Start("a", {{}, {}});
  Must(Finish(Claim(), Success("good")));
  Must(Finish(Claim(other_), Success("bad")));
  EXPECT_EQ(Purge("", "secon"), 0);
  EXPECT_EQ(Purge("", "second"), 1);
  const std::string again = Submit("a");
  EXPECT_EQ(Get(again).tasks().cached(), 1);
  EXPECT_EQ(Results(id).files_size(), 2);
  Must(queue_.Cancel(again));
  EXPECT_EQ(Purge(again, ""), 2);
  EXPECT_EQ(Get(Submit("a")).tasks().total(), 0);
}

TEST_P(FarmTest, ARemoteStoreIsAskedOutsideTransactionsAndALostFileIsAMiss) {
  Start("a", {{}, {0}});
  Must(Finish(Claim(), Success("zero")));
  Must(Finish(Claim(), Success("one")));
  int questions = 0;
  const std::unique_ptr<Store> store = database_.Open();
  // On SQLite, this would never return within a transaction.
  DistantBlobs distant(*blobs_, [&] {
    questions += store->Transact([](Transaction&) { return absl::OkStatus(); }).ok() ? 1 : 0;
  });
  const std::unique_ptr<ResultStore> results = NewDatabaseResultStore(distant);
  Queue queue(*store, *results, {.build = kBuild});
  EXPECT_TRUE(Must(queue.Submit("test", request_)).cached());
  EXPECT_EQ(questions, 1);
  Must(blobs_->Remove(DigestOf("one")));
  EXPECT_EQ(Must(queue.Submit("test", request_)).tasks().cached(), 1);
  EXPECT_EQ(Must(queue.List({})).jobs_size(), 3);
}

TEST_P(FarmTest, CollectionTakesOldJobsAndNeverAFileInUse) {
  const std::string old = Start("old", {{}, {}});
  Must(Finish(Claim(), Success("only the old job's")));
  Must(Finish(Claim(), Success("shared")));
  *request_.add_inputs() = Upload("shared");
  request_.mutable_options()->set_device("gpu");
  const std::string waiting = Submit("waiting");
  Upload("abandoned");
  Upload("asked about");
  Pass(hours(29 * 24));
  EXPECT_TRUE(Must(ledger_.FindMissing(std::array{BlobOf("asked about")})).empty());
  Collect({});
  EXPECT_TRUE(IsStored("only the old job's") && IsStored("asked about"));
  EXPECT_FALSE(IsStored("abandoned"));
  Pass(hours(2 * 24));
  Collect({});
  EXPECT_TRUE(absl::IsNotFound(queue_.Get(old).status()));
  EXPECT_FALSE(IsStored("only the old job's"));
  EXPECT_TRUE(IsStored("shared"));
  EXPECT_EQ(Get(waiting).state(), v1::JOB_STATE_QUEUED);
}

TEST_P(FarmTest, PastTheBudgetTheOldestJobsGoButNotOneThatHasJustFinished) {
  std::vector<std::string> ids;
  for (const char* name : {"0123", "4567", "89ab", "cdef"}) {
    Pass(hours(3));
    ids.push_back(Start(name));
    Must(Finish(Claim(), Success(name)));
  }
  const auto kept = [&] {
    return std::vector{IsStored("0123"), IsStored("4567"), IsStored("89ab"), IsStored("cdef")};
  };
  Collect({.max_bytes = 11});
  EXPECT_THAT(kept(), ElementsAre(false, false, true, true));
  EXPECT_FALSE(Get(Submit("0123")).cached());
  Collect({.max_bytes = 0});
  EXPECT_THAT(kept(), ElementsAre(false, false, false, true));
}

TEST_P(FarmTest, DraftsGoAfterADayAndBeforeAnyOlderJob) {
  const auto run = [&](const char* name, bool is_draft) {
    request_.set_draft(is_draft);
    Start(name);
    Must(Finish(Claim(), Success(name)));
    Pass(hours(3));
  };
  run("kept", false);
  run("0123", true);
  Collect({.max_bytes = 7});
  EXPECT_TRUE(IsStored("kept") && !IsStored("0123"));
  run("4567", true);
  Collect({});
  EXPECT_TRUE(IsStored("4567"));
  Pass(hours(24));
  Collect({});
  EXPECT_TRUE(IsStored("kept") && !IsStored("4567"));
}

TEST_P(FarmTest, ACollectorRacingSubmissionsLeavesEveryAcceptedInput) {
  const std::unique_ptr<Store> store = database_.Open();
  const std::jthread collector([&](const std::stop_token& stop) {
    BlobLedger ledger(*store, *blobs_, {});
    while (!stop.stop_requested()) ledger.Collect([] { return true; }).IgnoreError();
  });
  int accepted = 0;
  for (int i = 0; i < 150; ++i) {
    request_.clear_inputs();
    *request_.add_inputs() = Upload(std::to_string(i));
    if (i % 10 != 0) database_.now_ms += hours(3) / std::chrono::milliseconds(1);
    std::this_thread::sleep_for(std::chrono::microseconds(i * 7));
    const absl::Status status = queue_.Submit("test", request_).status();
    ASSERT_TRUE(status.ok() || absl::IsFailedPrecondition(status)) << status;
    accepted += status.ok() ? 1 : 0;
    if (status.ok()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    ASSERT_TRUE(!status.ok() || IsStored(std::to_string(i)));
  }
  EXPECT_GE(accepted, 15);
}

TEST_P(FarmTest, WorkersThatClaimTogetherGetATaskEachInTheOrderOfOneByOne) {
  Start("a", std::vector<std::vector<int>>(40));
  request_.mutable_options()->set_priority(1);
  Start("urgent", {{}, {}, {0}});
  std::deque<v1::Worker> workers;
  std::vector<Queue::Claimant> claimants;
  claimants.reserve(45);
  std::vector<std::string> given;
  for (int i = 0; i < 45; ++i) {
    claimants.push_back({&workers.emplace_back(NewWorker(std::to_string(i))), "",
                         [&, i](absl::StatusOr<v1::ClaimTaskResponse> answer) {
                           given.push_back(std::to_string(i) + Must(std::move(answer)).assignment().name());
                         }});
  }
  queue_.Claim(claimants);
  std::vector<std::string> wanted = {"0urgent0", "1urgent1"};
  for (int i = 0; i < 40; ++i) wanted.push_back(std::to_string(i + 2) + 'a' + std::to_string(i));
  EXPECT_EQ(given, wanted);
}

TEST_P(FarmTest, ReportsThatArriveTogetherEachGetTheirOwnAnswer) {
  constexpr int kTasks = 48;
  const std::string id = Start("a", std::vector<std::vector<int>>(kTasks));
  std::vector<v1::FinishTaskRequest> reports(kTasks);
  for (v1::FinishTaskRequest& report : reports) report = ReportOf(Claim(), Success());
  reports[20].mutable_lease()->set_attempt(9);
  std::vector<std::future<absl::Status>> answers(2 * reports.size());
  // Each is sent twice, as if its first answer had been lost.
  for (int i = 0; i < 2 * kTasks; ++i)
    answers[i] = std::async(std::launch::async, [&, i] { return queue_.Finish(reports[i / 2]); });
  for (int i = 0; i < 2 * kTasks; ++i)
    EXPECT_EQ(answers[i].get().code(), i / 2 == 20 ? absl::StatusCode::kAborted : absl::StatusCode::kOk) << i;
  EXPECT_EQ(Get(id).tasks().succeeded(), kTasks - 1);
  EXPECT_EQ(Get(id).tasks().running(), 1);
}

TEST_P(FarmTest, DaemonsThatRaceRunEachTaskOfIdenticalJobsOnce) {
  constexpr int kTasks = 60;
  const Result plan = PlanOf("a", std::vector<std::vector<int>>(kTasks));
  const Result success = Success();
  const std::vector<std::string> ids = {Submit("a"), Submit("a"), Submit("a")};
  const auto serve = [&](const std::string& name) {
    const std::unique_ptr<Store> store = database_.Open();
    Queue queue(*store, *results_, {.build = kBuild});
    std::vector<std::string> ran;
    while (!std::ranges::all_of(
        ids, [&](const std::string& id) { return IsFinished(Must(queue.Get(id)).state()); })) {
      const v1::Assignment task = Must(queue.Claim(NewWorker(name))).assignment();
      Must(task.name().empty() ? queue.Maintain(true)
                               : queue.Finish(ReportOf(task, task.task().planning() ? plan : success)));
      if (!task.name().empty()) ran.push_back(task.name());
    }
    return ran;
  };
  std::array daemons = {std::async(serve, "a"), std::async(serve, "b"), std::async(serve, "c"),
                        std::async(serve, "d")};
  std::vector<std::string> all;
  for (auto& daemon : daemons) std::ranges::copy(daemon.get(), std::back_inserter(all));
  EXPECT_EQ(all.size(), kTasks + 1);
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), kTasks + 1);
  for (const std::string& id : ids) EXPECT_EQ(Get(id).tasks().succeeded(), kTasks);
}

TEST_P(FarmTest, OrdersAndWorkersReachEveryDaemon) {
  Claim();
  const std::unique_ptr<Store> store = database_.Open();
  Queue second(*store, *results_, {.build = kBuild});
  v1::DrainWorkersRequest request;
  request.set_worker("first");
  EXPECT_THAT(Must(second.Drain(request)).names(), ElementsAre("first:1"));
  const std::string id = Submit("a");
  Pass();
  const v1::ClaimTaskResponse answer = Must(queue_.Claim(worker_));
  EXPECT_TRUE(answer.drain() && !answer.has_assignment());
  EXPECT_THAT(Get(id).waiting_for(), HasSubstr("not draining"));
}

TEST_P(FarmTest, TheCollectorDeletesOutsideAnyTransactionAndAnUploadWaitsForIt) {
  const v1::File file = Upload("garbage");
  Pass(hours(3));
  std::future<v1::File> upload;
  DistantBlobs distant(*blobs_, [&] {
    // Within a transaction, this would never return.
    EXPECT_EQ(Must(ledger_.FindMissing({&file.blob(), 1})).size(), 1);
    upload = std::async(std::launch::async, [&] { return Upload("garbage"); });
    EXPECT_EQ(upload.wait_for(std::chrono::milliseconds(200)), std::future_status::timeout);
  });
  EXPECT_EQ(Must(BlobLedger(*store_, distant, {}).Collect([] { return true; })).blobs, 1);
  upload.get();
  EXPECT_THAT(Must(ledger_.FindMissing({&file.blob(), 1})), testing::IsEmpty());
}

TEST_P(FarmTest, ATaskThatPassesAMemoryCapClimbsToALargerWorkerUnlessThatHasGone) {
  v1::Worker large = NewWorker("large");
  large.set_memory_bytes(2000);
  v1::Worker small = NewWorker("small");
  small.set_memory_bytes(1000);
  const Result over = FailedResult(Result::OUTCOME_REFUSED, kMemoryCap, "it is too big");
  const auto start_and_outgrow = [&](const std::string& name) {
    std::string id = Start(name);
    const v1::Assignment first = Claim(small);
    Claim(large);
    Must(Finish(first, over));
    EXPECT_EQ(Claim(small).name(), "");
    return id;
  };
  const std::string climbing = start_and_outgrow("big");
  Must(Finish(Claim(large), over));
  EXPECT_EQ(Get(climbing).state(), v1::JOB_STATE_FAILED);
  EXPECT_EQ(Results(climbing).problems(0).message(), "for big0, it is too big");

  const std::string stranded = start_and_outgrow("huge");
  LoseAllWorkers();
  Must(Finish(Claim(small), over));
  EXPECT_EQ(Get(stranded).state(), v1::JOB_STATE_FAILED);
}

TEST_P(FarmTest, ALeaseEndsOnTimeAndItsWorkerGoesWhenTheClockStepsBack) {
  const std::string id = Start("a");
  Claim();
  Pass(seconds(1));
  Pass(-hours(1));
  EXPECT_EQ(Get(id).tasks().running(), 1);
  std::this_thread::sleep_for(Queue::kLeaseTime);
  Pass(Queue::kLeaseTime);
  EXPECT_EQ(Get(id).tasks().running(), 0);
  EXPECT_EQ(Must(queue_.ListWorkers()).workers_size(), 0);
}

}  // namespace
}  // namespace kiln
