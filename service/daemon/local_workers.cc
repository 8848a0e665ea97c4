#include "service/daemon/local_workers.h"

#include <csignal>
#include <thread>

#include "service/process/log.h"

namespace kiln {
namespace {

constexpr std::chrono::seconds kLongestPause{30};
constexpr std::chrono::seconds kStopGrace{3};

}  // namespace

LocalWorkers::~LocalWorkers() {
  for (const Worker& worker : workers_) {
    if (worker.process) worker.process->Signal(SIGTERM);
  }
  const Clock::time_point deadline = Clock::now() + kStopGrace;
  for (const Worker& worker : workers_) {
    while (worker.process && !worker.process->Poll() && Clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
}

void LocalWorkers::Maintain() {
  for (Worker& worker : workers_) {
    if (const std::optional<std::string> ending = worker.process ? worker.process->Poll() : std::nullopt) {
      Log(LogLevel::kWarning, "a local worker " + *ending + "; starting another");
      worker.process.reset();
    }
    if (!worker.process && Clock::now() >= worker.next_start) Start(worker);
  }
}

void LocalWorkers::Start(Worker& worker) {
  // A worker that keeps dying soon after its start is restarted less and less often.
  const bool lived_long = Clock::now() - worker.next_start > std::chrono::seconds(2);
  worker.pause = lived_long ? std::chrono::seconds(1) : std::min(2 * worker.pause, kLongestPause);
  worker.next_start = Clock::now() + worker.pause;
  absl::StatusOr<std::unique_ptr<Child>> started = Child::Start(worker.options);
  if (started.ok()) {
    worker.process = *std::move(started);
  } else {
    Log(LogLevel::kError, MessageOf(started.status()));
  }
}

}  // namespace kiln
