#include "service/cli/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "service/messages.h"
#include "service/process/console.h"
#include "service/process/machine.h"

namespace kiln {
namespace {

constexpr std::chrono::milliseconds kBarEvery{50};
constexpr std::chrono::seconds kLineEvery{2};
constexpr int kBarCells = 24;

size_t TerminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string Duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  const auto whole = static_cast<int64_t>(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

ProgressDisplay::ProgressDisplay()
    : is_terminal_(isatty(STDERR_FILENO) != 0 && EnvironmentValue("TERM") != "dumb") {}

void ProgressDisplay::ShowJob(const v1::Job& job) {
  if (IsFinished(job.state())) return;
  const v1::TaskCounts& tasks = job.tasks();
  if (!job.waiting_for().empty()) return Show("waiting", job.progress(), "for " + job.waiting_for());
  if (tasks.total() == 0 || job.state() == v1::JOB_STATE_QUEUED) {
    return Show("starting", 0, job.state() == v1::JOB_STATE_QUEUED ? "queued" : "planning");
  }
  const int ended = tasks.succeeded() + tasks.failed() + tasks.skipped();
  Show("running", job.progress(), fmt::format("{} of {}", ended, CountOf(tasks.total(), "task")));
}

TransferProgress ProgressDisplay::ForTransfer(const std::string& verb) {
  return [this, verb](uint64_t done, uint64_t total) {
    Show(verb, static_cast<double>(done) / static_cast<double>(std::max<uint64_t>(total, 1)),
         fmt::format("{} of {}", ByteSize(done), ByteSize(total)));
    return absl::OkStatus();
  };
}

void ProgressDisplay::Clear() {
  if (std::exchange(bar_is_shown_, false)) PrintNote("\r\x1b[K");
}

std::string ProgressDisplay::TimeLeft(double fraction) const {
  const double elapsed = std::chrono::duration<double>(Clock::now() - stage_start_).count();
  const double advance = fraction - stage_start_fraction_;
  // An estimate made any earlier would be noise.
  if (elapsed < 0.4 || advance < 0.005 || fraction >= 1) return "";
  return fmt::format(", {} left", Duration(elapsed / advance * (1 - fraction)));
}

void ProgressDisplay::Show(const std::string& stage, double fraction, const std::string& detail) {
  const Clock::time_point now = Clock::now();
  if (stage != stage_) {
    stage_ = stage;
    stage_start_ = now;
    stage_start_fraction_ = fraction;
  } else if (now - last_shown_ < (is_terminal_ ? kBarEvery : kLineEvery)) {
    return;
  }
  const std::string line = fmt::format("{:3.0f}% {}", 100 * fraction, detail);
  if (!is_terminal_ && line == last_line_) return;
  last_line_ = line;
  last_shown_ = now;
  if (!is_terminal_) return PrintNote("{:<11} {}{}\n", stage, line, TimeLeft(fraction));

  const int filled = std::clamp(static_cast<int>(fraction * kBarCells), 0, kBarCells);
  const std::string bar = fmt::format("{:<11} [{}{}] {}{}", stage, std::string(filled, '#'),
                                      std::string(kBarCells - filled, '.'), line, TimeLeft(fraction));
  // A line that wrapped could not be redrawn.
  PrintNote("\r{}\x1b[K", bar.substr(0, TerminalColumns() - 1));
  bar_is_shown_ = true;
}

}  // namespace kiln
