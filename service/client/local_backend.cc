#include <algorithm>
#include <mutex>
#include <set>
#include <thread>

#include "base/build_info.h"
#include "service/client/backend.h"
#include "service/client/local_renderer.h"
#include "service/messages.h"
#include "service/process/machine.h"
#include "service/queue/queue.h"
#include "service/store/blob_folder.h"
#include "service/store/sqlite_store.h"
#include "service/worker/slot.h"

namespace kiln {
namespace {

constexpr std::chrono::milliseconds kRecheck{200};

// Hands slots the tasks of a queue in this process. Inputs are read in place, not copied into the cache.
class LocalSource : public TaskSource {
 public:
  LocalSource(Queue& queue, BlobFolder& cache, LocalRenderer& renderer, const Submission& submission)
      : queue_(queue), cache_(cache), renderer_(renderer) {
    worker_.set_id("local");
    worker_.set_name("this machine");
    worker_.set_build(BuildId());
    *worker_.mutable_tags() = submission.request.options().tags();
    worker_.add_devices(submission.request.options().device());
    for (const LocalBlob& input : submission.blobs) originals_[input.blob.sha256()] = input.path;
  }

  bool IsOpen() const override { return !closed_; }

  absl::StatusOr<v1::ClaimTaskResponse> Claim() override {
    const uint64_t seen = queue_.new_work().count();
    absl::StatusOr<v1::ClaimTaskResponse> claimed = queue_.Claim(worker_);
    if (claimed.ok() && !claimed->has_assignment() && !closed_) queue_.new_work().WaitPast(seen, kRecheck);
    return claimed;
  }

  absl::StatusOr<v1::RenewLeaseResponse> Renew(v1::RenewLeaseRequest request) override {
    return queue_.Renew(request);
  }

  absl::Status Finish(const v1::FinishTaskRequest& request) override {
    // The job would wait for ever for a worker of the build that planned it.
    if (const std::string& build = request.result().fingerprint().build();
        !build.empty() && build != BuildId())
      SetFatalError("kiln-job is from another build than kiln; install them together");
    // With no other machine to try, these would only fail every task four times over.
    for (const v1::Problem& problem : request.result().problems()) {
      if (problem.code() == "no-device" || problem.code() == kDiskFull) SetFatalError(problem.message());
    }
    renderer_.Note(request.result().fingerprint());
    return queue_.Finish(request);
  }

  absl::StatusOr<InputLocations> FetchInputs(const v1::Task& task, const IsWanted&) override {
    InputLocations locations;
    for (const v1::File& file : task.inputs()) {
      if (!file.unavailable().empty()) continue;
      const std::string& digest = file.blob().sha256();
      locations[digest] = originals_.contains(digest) ? originals_.at(digest) : cache_.PathOf(digest);
    }
    return locations;
  }

  absl::Status StoreOutputs(const v1::TaskResult& result, const Path& folder, const IsWanted&) override {
    std::set<std::string> digests;
    for (const v1::File& file : result.files()) digests.insert(file.blob().sha256());
    for (const std::string& digest : digests) KILN_RETURN_IF_ERROR(cache_.Adopt(folder / digest, digest));
    return absl::OkStatus();
  }

  // Returns an error once this machine has shown that it cannot run the job.
  absl::Status fatal_error() const {
    const std::lock_guard lock(mutex_);
    return fatal_error_;
  }

  // Stops the slots from claiming tasks, and wakes those that are waiting for one.
  void Close() {
    closed_ = true;
    queue_.new_work().Notify();
  }

 private:
  void SetFatalError(const std::string& reason) {
    const std::lock_guard lock(mutex_);
    fatal_error_.Update(absl::InternalError(reason));
  }

  Queue& queue_;
  BlobFolder& cache_;
  LocalRenderer& renderer_;
  v1::Worker worker_;
  std::map<std::string, Path> originals_;
  std::atomic<bool> closed_ = false;
  mutable std::mutex mutex_;
  absl::Status fatal_error_;
};

class LocalBackend : public Backend {
 public:
  LocalBackend(LocalOptions options, std::optional<ScratchFolder> temporary,
               std::unique_ptr<BlobFolder> cache, std::unique_ptr<Store> store)
      : options_(std::move(options)),
        temporary_(std::move(temporary)),
        cache_(std::move(cache)),
        store_(std::move(store)),
        renderer_(*cache_, options_.job_program),
        results_(NewFolderResultStore(
            *cache_, [this](const v1::Fingerprint& made_on) { return renderer_.Matches(made_on); })),
        queue_(*store_, *results_, {.build = BuildId(), .is_shared = false}) {}

  ~LocalBackend() override {
    if (slots_.empty()) return;
    StopSlots();
    slots_.clear();
    if (!temporary_) cache_->Trim(options_.cache_bytes);
  }

  void WarmUp() override {
    // A failure is reported with the first task.
    (warm_ = NewProcess())->WarmUp().IgnoreError();
  }

  absl::StatusOr<v1::Job> Submit(const Submission& submission, const TransferProgress&) override {
    renderer_.ChooseDevice(submission.request.options().device());
    source_.emplace(queue_, *cache_, renderer_, submission);
    KILN_ASSIGN_OR_RETURN(v1::Job job, queue_.Submit("", submission.request));
    // A job that is wholly cached starts no process. With a cache, the plan may leave little to do, so only
    // one starts before the plan is known.
    if (!IsFinished(job.state())) StartSlots(temporary_ ? INT64_MAX : 1);
    return job;
  }

  absl::StatusOr<v1::Job> Wait(const std::string& id,
                               const std::function<void(const v1::Job&)>& on_change) override {
    while (true) {
      const uint64_t seen = queue_.job_changes().count();
      KILN_RETURN_IF_ERROR(source_->fatal_error());
      KILN_ASSIGN_OR_RETURN(v1::Job job, queue_.Get(id));
      on_change(job);
      if (IsFinished(job.state())) {
        // The job processes exit while the files are being delivered.
        StopSlots();
        return job;
      }
      const v1::TaskCounts& tasks = job.tasks();
      // After a small edit, another process would start too late to help.
      if (const int64_t left = tasks.total() - tasks.succeeded() - tasks.failed() - tasks.skipped();
          left > 2 || tasks.cached() == 0) {
        StartSlots(left);
      }
      queue_.job_changes().WaitPast(seen, kRecheck);
    }
  }

  absl::StatusOr<v1::Job> Cancel(const std::string& id) override { return queue_.Cancel(id); }

  absl::StatusOr<v1::ListResultsResponse> ListResults(const v1::ListResultsRequest& request) override {
    return queue_.ListResults(request);
  }

  absl::Status Fetch(std::span<const v1::Blob> blobs, const BlobConsumer& consume,
                     const TransferProgress&) override {
    for (size_t i = 0; i < blobs.size(); ++i) {
      const auto content = [&](const ChunkSink& sink) {
        return ReadChunks(cache_->PathOf(blobs[i].sha256()), sink);
      };
      KILN_RETURN_IF_ERROR(consume(i, {blobs[i], content}));
    }
    return absl::OkStatus();
  }

 private:
  int MostProcesses() const {
    constexpr int kMostProcesses = 8;
    return std::min({options_.max_processes, options_.threads, kMostProcesses});
  }

  // Each process gets the whole memory cap, so that a model is not refused because others run beside it.
  std::unique_ptr<JobProcess> NewProcess() const {
    return std::make_unique<JobProcess>(JobProcessOptions{.program = options_.job_program,
                                                          .scratch_root = cache_->scratch(),
                                                          .threads = options_.threads / MostProcesses()});
  }

  // Starts slots until there are `wanted`, or as many as the options allow.
  void StartSlots(int64_t wanted) {
    while (std::ssize(slots_) < std::min<int64_t>(MostProcesses(), wanted)) {
      slots_.emplace_back([this](const std::stop_token& stop,
                                 std::unique_ptr<JobProcess> process) { RunSlot(*source_, *process, stop); },
                          warm_ ? std::move(warm_) : NewProcess());
    }
  }

  void StopSlots() {
    for (std::jthread& slot : slots_) slot.request_stop();
    source_->Close();
  }

  LocalOptions options_;
  std::optional<ScratchFolder> temporary_;
  std::unique_ptr<BlobFolder> cache_;
  std::unique_ptr<Store> store_;
  LocalRenderer renderer_;
  std::unique_ptr<ResultStore> results_;
  Queue queue_;
  std::optional<LocalSource> source_;
  std::unique_ptr<JobProcess> warm_;
  std::vector<std::jthread> slots_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> NewLocalBackend(const LocalOptions& options) {
  std::optional<ScratchFolder> temporary;
  if (!options.cache_folder) {
    BlobFolder::RemoveAbandoned(TemporaryFolder());
    KILN_ASSIGN_OR_RETURN(ScratchFolder folder, ScratchFolder::Create(TemporaryFolder()));
    temporary.emplace(std::move(folder));
  }
  const Path folder = temporary ? temporary->path() : *options.cache_folder;
  KILN_ASSIGN_OR_RETURN(auto cache, BlobFolder::Open(folder, BlobFolder::Use::kCache));
  KILN_ASSIGN_OR_RETURN(auto store, OpenSqliteStore(":memory:"));
  return std::make_unique<LocalBackend>(options, std::move(temporary), std::move(cache), std::move(store));
}

}  // namespace kiln
