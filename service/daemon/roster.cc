#include "service/daemon/roster.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/text.h"
#include "service/queue/queue.h"

namespace kiln {

void Roster::Note(const v1::Worker& worker) {
  const std::lock_guard lock(mutex_);
  if (!entries_.contains(worker.id())) {
    ForgetTheSilent();
    spdlog::info("worker {} joined, with {}", Printable(worker.name()), Printable(worker.renderer()));
  }
  entries_[worker.id()] = {worker, std::chrono::steady_clock::now()};
}

std::vector<v1::Worker> Roster::Present() {
  const std::lock_guard lock(mutex_);
  ForgetTheSilent();
  std::vector<v1::Worker> workers;
  for (const auto& [id, entry] : entries_) workers.push_back(entry.worker);
  return workers;
}

bool Roster::Offers(const std::string& device) {
  const std::lock_guard lock(mutex_);
  ForgetTheSilent();
  return std::any_of(entries_.begin(), entries_.end(), [&](const auto& entry) {
    const auto& devices = entry.second.worker.devices();
    return std::find(devices.begin(), devices.end(), device) != devices.end();
  });
}

void Roster::ForgetTheSilent() {
  const auto oldest = std::chrono::steady_clock::now() - Queue::kLeaseTime;
  std::erase_if(entries_, [&](const auto& entry) { return entry.second.heard < oldest; });
}

}  // namespace kiln
