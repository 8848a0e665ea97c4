#include "service/queue/result_cache.h"

#include <algorithm>

#include "base/digest.h"
#include "kiln/internal/records.pb.h"

namespace kiln {
namespace {

constexpr int kFingerprintsPerTask = 8;

std::string KeyOf(v1::Task task, const std::string& build) {
  task.clear_device();
  task.clear_threads();
  return DigestOf(build + '\n' + task.SerializeAsString());
}

bool Allows(const std::string& device, const v1::Fingerprint& made_on) {
  if (device.empty() || made_on.renderer().empty()) return true;
  return device == (made_on.software() ? "software" : "gpu") ||
         device == std::to_string(made_on.device_index());
}

internal::CacheEntry Load(BlobStore& blobs, const std::string& key) {
  internal::CacheEntry entry;
  if (!entry.ParseFromString(blobs.LoadEntry(key).value_or(""))) entry.Clear();
  return entry;
}

}  // namespace

std::optional<v1::TaskResult> ResultCache::Find(const v1::Task& task) const {
  const internal::CacheEntry entry = Load(blobs_, KeyOf(task, build_));
  const auto is_stored = [&](const v1::File& file) {
    return IsDigest(file.blob().sha256()) && blobs_.Has(file.blob());
  };
  for (const v1::TaskResult& result : entry.results()) {
    if (!Allows(task.device(), result.fingerprint())) continue;
    if (std::all_of(result.files().begin(), result.files().end(), is_stored)) return result;
  }
  return std::nullopt;
}

void ResultCache::Remember(const v1::Task& task, const v1::TaskResult& result) const {
  const std::string key = KeyOf(task, result.fingerprint().build());
  const internal::CacheEntry old = Load(blobs_, key);
  internal::CacheEntry entry;
  *entry.add_results() = result;
  for (const v1::TaskResult& other : old.results()) {
    const bool superseded =
        other.fingerprint().SerializeAsString() == result.fingerprint().SerializeAsString();
    if (!superseded && entry.results_size() < kFingerprintsPerTask) *entry.add_results() = other;
  }
  blobs_.SaveEntry(key, entry.SerializeAsString()).IgnoreError();
}

}  // namespace kiln
