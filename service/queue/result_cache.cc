#include "service/queue/result_cache.h"

#include "base/digest.h"
#include "service/messages.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

bool Allows(const std::string& device, const std::string& renderer, const v1::Fingerprint& made_on) {
  if (made_on.renderer().empty()) return true;
  if (!renderer.empty() && renderer != RendererWithDriver(made_on.renderer(), made_on.driver())) return false;
  return IsDeviceChosen(device, made_on.software(), made_on.device_index());
}

}  // namespace

std::string ResultCache::KeyOf(v1::Task task, const std::string& build) {
  task.clear_device();
  task.clear_threads();
  return DigestOf(build + '\n' + task.SerializeAsString());
}

std::optional<CachedResult> ResultCache::Find(Transaction& store, const JobRecord& job, const v1::Task& task,
                                              const std::string& build, const std::string& renderer) {
  for (CachedResult& cached : results_.Load(store, KeyOf(task, build))) {
    const v1::TaskResult& result = cached.result;
    // Others can write to a shared cache folder.
    if (!Allows(task.device(), renderer, result.fingerprint()) || !ValidateResult(result).ok()) continue;
    if (FindLost(result.files()) == nullptr && results_.Hold(store, job, result.files()) == nullptr)
      return std::move(cached);
  }
  return std::nullopt;
}

const v1::File* ResultCache::FindLost(const google::protobuf::RepeatedPtrField<v1::File>& files) {
  BlobStore& blobs = results_.blobs();
  for (const v1::File& file : files) {
    if (!file.unavailable().empty()) continue;
    const v1::Blob& blob = file.blob();
    if (!checked_.contains(blob.sha256()) && blobs.is_remote()) {
      guesses_[blob.sha256()] = blob;
      continue;
    }
    const auto [entry, is_new] = checked_.try_emplace(blob.sha256());
    if (is_new) entry->second = blobs.FindMissing({&blob, 1}).value_or(std::vector{blob}).empty();
    if (!entry->second) return &file;
  }
  return nullptr;
}

void ResultCache::CheckGuesses() {
  std::vector<v1::Blob> blobs;
  for (const auto& [digest, blob] : std::exchange(guesses_, {})) {
    blobs.push_back(blob);
    checked_[digest] = true;
  }
  const absl::StatusOr<std::vector<v1::Blob>> missing = results_.blobs().FindMissing(blobs);
  failure_.Update(missing.status());
  for (const v1::Blob& blob : missing.ok() ? *missing : blobs) checked_[blob.sha256()] = false;
}

}  // namespace kiln
