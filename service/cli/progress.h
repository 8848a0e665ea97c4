#pragma once

#include <chrono>
#include <string>

#include "base/non_copyable.h"
#include "kiln/v1/jobs.pb.h"
#include "service/client/transfer.h"

namespace kiln {

// Shows progress on standard error: a bar with the time left on a terminal, or else occasional plain lines.
class ProgressDisplay : NonCopyable {
 public:
  ProgressDisplay();
  ~ProgressDisplay() { Clear(); }

  void ShowJob(const v1::Job& job);
  // Returns a callback that shows a transfer under a label such as "uploading".
  TransferProgress ForTransfer(const std::string& verb);
  // Erases the bar. Call it before printing anything else.
  void Clear();

 private:
  using Clock = std::chrono::steady_clock;

  void Show(const std::string& stage, double fraction, const std::string& detail);
  std::string TimeLeft(double fraction) const;

  const bool is_terminal_;
  bool bar_is_shown_ = false;
  std::string stage_;
  Clock::time_point stage_start_;
  double stage_start_fraction_ = 0;
  Clock::time_point last_shown_;
  std::string last_line_;
};

// Returns text such as "0.4 s", "12 s", "3 min 05 s" or "2 h 10 min".
std::string Duration(double seconds);

}  // namespace kiln
