#include "service/process/interrupts.h"

#include <semaphore.h>

#include <condition_variable>
#include <csignal>
#include <mutex>

namespace kiln {
namespace {

// Posting a semaphore is one of the few things that a signal handler may do.
sem_t interrupted;

void SetHandler(std::initializer_list<int> signals, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  for (const int number : signals) sigaction(number, &action, nullptr);
}

// Under nohup, hang-ups stay ignored.
void SetHangUpHandler(void (*handler)(int)) {
  struct sigaction current {};
  sigaction(SIGHUP, nullptr, &current);
  if (current.sa_handler != SIG_IGN) SetHandler({SIGHUP}, handler);
}

// A terminal that closes sends several hang-ups, so those never turn deadly. Nor does SIGUSR1, by which a job
// learns that its batch has died.
void OnInterrupt(int /*number*/) {
  SetHandler({SIGINT, SIGTERM}, SIG_DFL);
  sem_post(&interrupted);
}

}  // namespace

InterruptWatcher::InterruptWatcher(std::function<void()> on_interrupt) {
  sem_init(&interrupted, 0, 0);
  thread_ = std::jthread([on_interrupt = std::move(on_interrupt)](const std::stop_token& stop) {
    while (sem_wait(&interrupted) != 0) {
    }
    if (!stop.stop_requested()) on_interrupt();
  });
  SetHandler({SIGINT, SIGTERM, SIGUSR1}, OnInterrupt);
  SetHangUpHandler(OnInterrupt);
}

InterruptWatcher::~InterruptWatcher() {
  SetHandler({SIGINT, SIGTERM, SIGUSR1}, SIG_DFL);
  SetHangUpHandler(SIG_DFL);
  thread_.request_stop();
  sem_post(&interrupted);
}

bool SleepUnlessStopped(const std::stop_token& stop, std::chrono::milliseconds time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace kiln
