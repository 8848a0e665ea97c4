#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "kiln/v1/common.pb.h"

namespace kiln {

// The workers heard from lately. Only for display: no task's fate depends on it. Safe to call from any
// thread.
class Roster {
 public:
  void Note(const v1::Worker& worker);
  std::vector<v1::Worker> Present();
  // Whether any of them can serve this JobOptions.device.
  bool Offers(const std::string& device);

 private:
  struct Entry {
    v1::Worker worker;
    std::chrono::steady_clock::time_point heard;
  };

  // The caller holds the mutex.
  void ForgetTheSilent();

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace kiln
