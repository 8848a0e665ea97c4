// A queue with the test as its workers.
#pragma once

#include <array>

#include "service/messages.h"
#include "service/queue/queue.h"
#include "service/store/blob_ledger.h"
#include "tests/support/stores.h"

namespace kiln {

class QueueFixture : public testing::Test {
 protected:
  using Result = v1::TaskResult;

  static constexpr const char* kBuild = "this build";

  explicit QueueFixture(const std::string& database = "Sqlite") : database_(database) {}

  static Result Fault() { return FailedResult(Result::OUTCOME_FAULT, "crash", "it crashed"); }
  static Result Refusal() { return FailedResult(Result::OUTCOME_REFUSED, "bad-value", "it is bad"); }

  static v1::Worker NewWorker(const std::string& host, const std::string& renderer = "llvmpipe",
                              const std::string& build = kBuild) {
    v1::Worker worker;
    worker.set_id(host);
    worker.set_name(host + ":1");
    worker.set_build(build);
    worker.set_renderer(renderer);
    worker.add_devices("");
    (*worker.mutable_renderers())[""] = RendererWithDriver(renderer, "");
    return worker;
  }

  std::string Submit(const std::string& spec) {
    request_.mutable_spec()->set_value(spec);
    return Must(queue_.Submit("test", request_)).id();
  }

  // One task for each list of dependencies.
  Result PlanOf(const std::string& name, const std::vector<std::vector<int>>& tasks) {
    Result result = Success();
    for (const std::vector<int>& dependencies : tasks) {
      v1::PlannedTask& task = *result.mutable_plan()->add_tasks();
      task.set_name(name + std::to_string(result.plan().tasks_size() - 1));
      task.mutable_spec()->set_value(task.name());
      for (const int dependency : dependencies) task.add_dependencies()->set_task(dependency);
    }
    return result;
  }

  // Submits a job and plans it.
  std::string Start(const std::string& name, const std::vector<std::vector<int>>& tasks = {{}}) {
    std::string id = Submit(name);
    Must(Finish(Claim(), PlanOf(name, tasks)));
    return id;
  }

  // With no task, the name is empty.
  v1::Assignment Claim() { return Claim(worker_); }
  v1::Assignment Claim(const v1::Worker& worker) { return Must(queue_.Claim(worker)).assignment(); }

  v1::File Upload(const std::string& content) {
    v1::File file;
    file.set_path(content);
    *file.mutable_blob() = BlobOf(content);
    Must(ledger_.Write(std::array{IncomingBlob{file.blob(), SourceOf(content)}}));
    return file;
  }

  Result Success(const std::string& file = "") {
    Result result;
    result.set_outcome(Result::OUTCOME_SUCCEEDED);
    result.mutable_fingerprint()->set_build(worker_.build());
    if (!file.empty()) *result.add_files() = Upload(file);
    return result;
  }

  static v1::FinishTaskRequest ReportOf(const v1::Assignment& assignment, const Result& result) {
    v1::FinishTaskRequest request;
    *request.mutable_lease() = assignment.lease();
    *request.mutable_result() = result;
    return request;
  }

  absl::Status Finish(const v1::Assignment& assignment, const Result& result) {
    return queue_.Finish(ReportOf(assignment, result));
  }

  absl::Status Renew(const v1::Assignment& assignment, double progress = 0) {
    v1::RenewLeaseRequest request;
    *request.mutable_lease() = assignment.lease();
    request.set_progress(progress);
    return queue_.Renew(request).status();
  }

  void Pass(std::chrono::milliseconds time = {}) {
    database_.now_ms += time.count();
    Must(queue_.Maintain(/*expire=*/true));
  }

  v1::Job Get(const std::string& id) { return Must(queue_.Get(id)); }

  v1::ListResultsResponse Results(const std::string& id, const std::string& token = "") {
    v1::ListResultsRequest request;
    request.set_id(id);
    request.set_page_token(token);
    return Must(queue_.ListResults(request));
  }

  TestDatabase database_;
  TestFolder folder_;
  std::unique_ptr<Store> store_ = database_.Open();
  std::unique_ptr<BlobFolder> blobs_ = Must(BlobFolder::Open(folder_.path(), BlobFolder::Use::kCache));
  BlobLedger ledger_{*store_, *blobs_, {}};
  std::unique_ptr<ResultStore> results_ = NewDatabaseResultStore(*blobs_);
  Queue queue_{*store_, *results_, {.build = kBuild}};
  v1::SubmitJobRequest request_;
  v1::Worker worker_ = NewWorker("first");
};

// On both databases.
class SharedQueueFixture : public testing::WithParamInterface<std::string>, public QueueFixture {
 protected:
  SharedQueueFixture() : QueueFixture(GetParam()) {}
};

}  // namespace kiln
