#include "jobs/sheets/watchdog.h"

#include <fmt/core.h>
#include <unistd.h>

#include <sstream>

#include "base/text.h"
#include "formats/limits.h"

namespace kiln::sheets {
namespace {

uint64_t ResidentBytes() {
  uint64_t mapped = 0;
  uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

// Returns a thread's processor time from its stat file. It leaves out the kernel's time, which is mostly page
// faults, and a busy host makes those many times slower in its guests.
double UserSeconds(std::istream& file) {
  std::string stat;
  std::getline(file.seekg(0), stat);
  // The second field is a name in brackets, which may hold anything. The fourteenth is the time.
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  for (int field = 3; field < 14; ++field) fields >> stat;
  double ticks = 0;
  fields >> ticks;
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

std::string TooMuchMemory() {
  return fmt::format(
      "the script needs more memory than its limit of {}; look for something that grows without end",
      ByteSize(limits::kScriptBytes));
}

}  // namespace

Watchdog::Watchdog(std::function<void()> stop) : stop_(std::move(stop)), bytes_before_(ResidentBytes()) {}

void Watchdog::BeginStep() {
  const std::lock_guard lock(mutex_);
  is_in_step_ = true;
  step_start_ = UserSeconds(stat_);
}

void Watchdog::EndStep() {
  const std::lock_guard lock(mutex_);
  // A step may be shorter than the time between looks.
  const double step = StepSeconds();
  Judge(step);
  is_in_step_ = false;
  spent_ += step;
}

void Watchdog::NoteNoMemory() {
  const std::lock_guard lock(mutex_);
  verdict_ = TooMuchMemory();
}

std::string Watchdog::verdict() const {
  const std::lock_guard lock(mutex_);
  return verdict_;
}

void Watchdog::Watch(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (!closed_.wait_for(lock, closing, std::chrono::milliseconds(5),
                           [&] { return closing.stop_requested(); })) {
    if (!is_in_step_) continue;
    Judge(StepSeconds());
    if (!verdict_.empty()) stop_();
  }
}

double Watchdog::StepSeconds() { return UserSeconds(stat_) - step_start_; }

void Watchdog::Judge(double step) {
  if (!verdict_.empty()) return;
  if (ResidentBytes() > bytes_before_ + limits::kScriptBytes) {
    verdict_ = TooMuchMemory();
  } else if (step > limits::kScriptStepSeconds) {
    verdict_ = fmt::format(
        "the script passed its time limit of {} s for loading or for one frame; look for an endless loop",
        limits::kScriptStepSeconds);
  } else if (spent_ + step > limits::kScriptSeconds) {
    verdict_ =
        fmt::format("the script passed its time limit of {} s in all; split it", limits::kScriptSeconds);
  }
}

}  // namespace kiln::sheets
