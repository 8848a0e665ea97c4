#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "service/store/blob_folder.h"

namespace kiln {

// Knows what this machine would draw with, so that a local run takes no other renderer's result from the
// cache.
//
// Asking the driver takes longer than a whole cached run. The answer is therefore kept in the cache, until
// the machine restarts, or its drivers, devices or their settings change. Safe to call from any thread.
class LocalRenderer {
 public:
  LocalRenderer(BlobFolder& cache, Path job_program) : cache_(cache), job_program_(std::move(job_program)) {}

  // Sets the device, as JobOptions names it. Call this before the other methods.
  void ChooseDevice(const std::string& device) { device_ = device; }
  // Returns whether this machine would draw with the renderer and driver in that fingerprint.
  bool Matches(const v1::Fingerprint& made_on);
  // Learns the renderer from a result that this machine has just made.
  void Note(const v1::Fingerprint& made_on);

 private:
  std::string CacheKey() const;
  std::string AskDriver() const;
  void Remember(const std::string& renderer);

  BlobFolder& cache_;
  const Path job_program_;
  std::string device_;
  std::mutex mutex_;
  // The renderer with its driver, once it is known. It is "" if nothing here can draw.
  std::optional<std::string> renderer_;
};

}  // namespace kiln
