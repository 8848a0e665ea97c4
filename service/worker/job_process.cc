#include "service/worker/job_process.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/digest.h"
#include "base/drivers.h"
#include "service/messages.h"

namespace kiln {
namespace {

using Clock = std::chrono::steady_clock;

// This is also how often resident memory is checked.
constexpr int kPollMs = 10;
// How long a cancelled task has to stop by itself, which keeps its process warm.
constexpr std::chrono::milliseconds kCancelGrace{400};
constexpr size_t kMaxLineBytes = 2000;

// A driver runs what it finds in its cache, so a job process must not share the one that other programs use.
void ChooseShaderCaches(std::map<std::string, std::string>& environment) {
  const Path own = DefaultCacheFolder().native() + "-shaders";
  for (const char* variable : {kMesaCacheVariable, kNvidiaCacheVariable}) {
    const auto [entry, is_ours] = environment.try_emplace(variable, own);
    if ((is_ours ? MakePrivateFolder(own) : MakeFolders(entry->second)).ok()) continue;
    environment["MESA_SHADER_CACHE_DISABLE"] = "true";
    environment["__GL_SHADER_DISK_CACHE"] = "0";
  }
}

// Returns a job process's whole environment: its drivers' settings and Kiln's own, and so no credentials. It
// also makes the folders that it names for compiled shaders.
std::map<std::string, std::string> JobEnvironment(int threads) {
  std::map<std::string, std::string> environment = DriverEnvironment();
  for (const char* name : {"KILN_SIMD", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    if (const std::string value = EnvironmentValue(name); !value.empty()) environment[name] = value;
  }
  // With 0, llvmpipe draws on the calling thread, which beats handing work to one other.
  environment["LP_NUM_THREADS"] = std::to_string(threads > 1 ? threads : 0);
  ChooseShaderCaches(environment);
  return environment;
}

internal::FromJobProcess AnswerOf(v1::TaskResult result) {
  internal::FromJobProcess answer;
  *answer.mutable_result() = std::move(result);
  return answer;
}

v1::TaskResult HandedBack() {
  v1::TaskResult result;
  result.set_outcome(v1::TaskResult::OUTCOME_HANDED_BACK);
  return result;
}

}  // namespace

absl::Status JobProcess::MakeOwnFolder() {
  if (options_.scratch_root.empty()) return absl::OkStatus();
  if (std::error_code error; own_folder_ && std::filesystem::exists(own_folder_->path(), error))
    return absl::OkStatus();
  // A process is confined to the very folder that it started with, and a cache may be deleted at any time.
  child_.reset();
  KILN_ASSIGN_OR_RETURN(ScratchFolder folder, ScratchFolder::Create(options_.scratch_root));
  own_folder_.emplace(std::move(folder));
  return absl::OkStatus();
}

absl::StatusOr<ScratchFolder> JobProcess::NewOutputFolder() {
  KILN_RETURN_IF_ERROR(MakeOwnFolder());
  return ScratchFolder::Create(own_folder_->path());
}

absl::Status JobProcess::WarmUp() {
  KILN_RETURN_IF_ERROR(MakeOwnFolder());
  if (child_ && !child_->Poll()) return absl::OkStatus();
  KILN_ASSIGN_OR_RETURN(auto messages, NewSocketPair(SOCK_STREAM));
  KILN_ASSIGN_OR_RETURN(auto log, NewSocketPair(SOCK_STREAM));
  KILN_ASSIGN_OR_RETURN(auto inputs, NewSocketPair(SOCK_SEQPACKET));
  Child::Options child{.program = options_.program,
                       .environment = JobEnvironment(options_.threads),
                       .descriptors = {{STDOUT_FILENO, log.second.get()},
                                       {STDERR_FILENO, log.second.get()},
                                       {Channel::kChildDescriptor, messages.second.get()},
                                       {InputBroker::kChildDescriptor, inputs.second.get()}},
                       .is_isolated = true};
  if (own_folder_) child.arguments = {own_folder_->path()};
  KILN_ASSIGN_OR_RETURN(child_, Child::Start(child));
  channel_.emplace(std::move(messages.first));
  broker_.emplace(std::move(inputs.first));
  log_ = std::move(log.first);
  partial_line_.clear();
  return absl::OkStatus();
}

v1::TaskResult JobProcess::Run(internal::RunTask request, InputLocations inputs, const Observer& observer) {
  v1::Task& task = *request.mutable_task();
  const bool is_pinned = options_.device.find_first_of("0123456789") == 0;
  if (task.device().empty() || is_pinned) task.set_device(options_.device);
  if (task.threads() == 0 || task.threads() > options_.threads) task.set_threads(options_.threads);
  request.set_wants_previews(options_.wants_previews);
  internal::ToJobProcess message;
  *message.mutable_run() = std::move(request);
  inputs_ = std::move(inputs);
  v1::TaskResult result = Exchange(message, observer).result();
  inputs_.clear();
  // The digests become paths outside the sandbox.
  if (!std::ranges::all_of(result.files(),
                           [](const v1::File& file) { return IsDigest(file.blob().sha256()); }))
    result = FaultResult("machine-failed", "the job process named a bad digest");
  // Memory that this task left behind must not count against the next one.
  const bool bloated = child_ && child_->ResidentBytes() > options_.memory_bytes / 2;
  if (result.outcome() == v1::TaskResult::OUTCOME_FAULT || bloated) child_.reset();
  return result;
}

absl::StatusOr<internal::Machine> JobProcess::DescribeMachine(bool probe_encoders) {
  internal::ToJobProcess message;
  message.mutable_describe()->set_probe_encoders(probe_encoders);
  const internal::FromJobProcess answer = Exchange(message, {});
  if (answer.has_machine()) return answer.machine();
  return absl::InternalError(answer.result().problems().empty()
                                 ? "no answer"
                                 : "the test picture failed: " + answer.result().problems(0).message());
}

internal::FromJobProcess JobProcess::Exchange(const internal::ToJobProcess& request,
                                              const Observer& observer) {
  if (const absl::Status started = WarmUp(); !started.ok()) {
    return AnswerOf(FaultResult("machine-failed", MessageOf(started)));
  }
  last_line_.clear();
  channel_->Enqueue(request);
  Time last_progress = Clock::now();
  const bool is_timed = request.has_run() && options_.time_limit.count() > 0;
  const Time deadline = is_timed ? last_progress + options_.time_limit : Time::max();
  std::optional<Time> cancelled_at;
  while (Pump(observer)) {
    for (internal::FromJobProcess event; channel_->Take(event); last_progress = Clock::now()) {
      if (event.has_result() || event.has_machine()) return cancelled_at ? AnswerOf(HandedBack()) : event;
      event.has_preview() ? observer.on_preview(event.preview()) : observer.on_progress(event.progress());
    }
    if (!cancelled_at && !observer.is_wanted()) {
      internal::ToJobProcess cancel;
      cancel.set_cancel(true);
      channel_->Enqueue(cancel);
      cancelled_at = Clock::now();
    }
    const bool ignores_cancel = cancelled_at && Clock::now() - *cancelled_at > kCancelGrace;
    if (std::optional<v1::TaskResult> ending =
            ignores_cancel ? HandedBack() : CheckLimits(deadline, last_progress)) {
      child_.reset();
      return AnswerOf(*std::move(ending));
    }
  }
  return AnswerOf(Crashed(observer));
}

// Waits briefly, and moves what bytes it can. Returns false once the process is gone.
bool JobProcess::Pump(const Observer& observer) {
  if (!channel_->SendSome()) return false;
  std::array<pollfd, 3> watched = {
      {{channel_->descriptor(), POLLIN}, {log_.get(), POLLIN}, {broker_->descriptor(), POLLIN}}};
  if (channel_->has_unsent()) watched[0].events |= POLLOUT;
  poll(watched.data(), watched.size(), kPollMs);
  if (watched[2].revents != 0) broker_->Serve(inputs_);
  const bool alive = channel_->ReceiveSome();
  // The log is read after the messages, so that every line written before an answer is read with it.
  ReadLog(observer);
  return alive;
}

// Reads at most what the socket can hold, so that a flood of output cannot starve the checks.
void JobProcess::ReadLog(const Observer& observer) {
  std::array<char, 256 * 1024> buffer;  // NOLINT(*-member-init): recv fills it.
  const ssize_t count = recv(log_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  for (ssize_t i = 0; i < count; ++i) {
    if (buffer[i] == '\n') {
      last_line_ = std::exchange(partial_line_, "");
      observer.on_log(last_line_);
    } else if (partial_line_.size() < kMaxLineBytes) {
      partial_line_ += buffer[i];
    }
  }
}

std::optional<v1::TaskResult> JobProcess::CheckLimits(Time deadline, Time last_progress) const {
  if (child_->ResidentBytes() > options_.memory_bytes) {
    return FailedResult(
        v1::TaskResult::OUTCOME_REFUSED, kMemoryCap,
        fmt::format("the task needs over {} of memory; make its input smaller, or raise the worker's "
                    "--job-memory",
                    ByteSize(options_.memory_bytes)));
  }
  if (Clock::now() > deadline) {
    return FailedResult(
        v1::TaskResult::OUTCOME_REFUSED, kTimeCap,
        fmt::format("the task ran for over {:g} s; make it smaller, or raise the worker's --job-timeout",
                    std::chrono::duration<double>(options_.time_limit).count()));
  }
  if (Clock::now() - last_progress <= options_.stall_time) return std::nullopt;
  return FaultResult("hang", fmt::format("the job process made no progress for {:g} s",
                                         std::chrono::duration<double>(options_.stall_time).count()));
}

v1::TaskResult JobProcess::Crashed(const Observer& observer) {
  std::string message = "the job process " + child_->Stop();
  ReadLog(observer);
  if (!last_line_.empty()) message += " after writing: " + last_line_;
  child_.reset();
  return FaultResult("crash", message);
}

}  // namespace kiln
