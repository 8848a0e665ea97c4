#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "service/worker/task_source.h"

namespace kiln {

// Renews one lease for as long as this object lives, and sends the task's progress and log with each renewal.
class LeaseKeeper {
 public:
  // How many lines one attempt may log. The rest are dropped, so that a flood cannot fill the store.
  static constexpr int kMaxLines = 2000;

  LeaseKeeper(TaskSource& source, v1::Lease lease);

  // Returns false once the job is cancelled or the task reassigned.
  bool is_held() const { return held_; }

  // Returns whether the latest renewal was answered.
  bool is_connected() const { return connected_; }
  // Returns whether the daemon would rather give the task to a worker whose disk is not full.
  bool should_hand_back() const { return hand_back_; }

  // Tells the daemon what the task is waiting for. An empty reason means that it is running again.
  void SetWaiting(const std::string& reason, bool disk_full = false);
  void SetProgress(double progress) { progress_ = progress; }
  void SetPreview(const std::string& jpeg);
  void Log(std::string_view line);
  // Removes and returns the lines that have not been sent.
  std::vector<std::string> TakeLog();

 private:
  void Renew();

  TaskSource& source_;
  const v1::Lease lease_;
  std::atomic<bool> held_ = true;
  std::atomic<bool> connected_ = true;
  std::atomic<bool> hand_back_ = false;
  std::atomic<double> progress_ = 0;
  std::mutex mutex_;
  std::vector<std::string> unsent_;
  std::string unsent_preview_;
  std::string waiting_for_;
  bool disk_full_ = false;
  int64_t lines_ = 0;
  std::jthread thread_;
};

}  // namespace kiln
