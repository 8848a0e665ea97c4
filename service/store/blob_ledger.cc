#include "service/store/blob_ledger.h"

#include <algorithm>

namespace kiln {
namespace {

constexpr int64_t kForgetWorkersMs = 3'600'000;

}  // namespace

absl::StatusOr<Digests> BlobLedger::Use(const Digests& digests) {
  Digests listed;
  KILN_RETURN_IF_ERROR(store_.Transact([&](Transaction& store) {
    listed = store.UseBlobs(digests, store.NowMs() - retention_.GraceMs());
    return absl::OkStatus();
  }));
  return listed;
}

absl::StatusOr<std::vector<v1::Blob>> BlobLedger::FindMissing(std::span<const v1::Blob> blobs) {
  Digests digests;
  for (const v1::Blob& blob : blobs) digests.insert(blob.sha256());
  KILN_ASSIGN_OR_RETURN(const Digests listed, Use(digests));
  std::vector<v1::Blob> expected;
  std::vector<v1::Blob> missing;
  for (const v1::Blob& blob : blobs) (listed.contains(blob.sha256()) ? expected : missing).push_back(blob);
  KILN_ASSIGN_OR_RETURN(const std::vector<v1::Blob> lost, content_.FindMissing(expected));
  missing.insert(missing.end(), lost.begin(), lost.end());
  return missing;
}

absl::Status BlobLedger::Write(std::span<const IncomingBlob> blobs) {
  // In order, so that two uploads cannot each wait for a row of the other's.
  std::map<std::string, const v1::Blob*> sorted;
  Digests digests;
  for (const IncomingBlob& incoming : blobs)
    sorted[*digests.insert(incoming.blob.sha256()).first] = &incoming.blob;
  KILN_RETURN_IF_ERROR(Use(digests).status());
  KILN_RETURN_IF_ERROR(content_.Write(blobs));
  return store_.Transact([&](Transaction& store) {
    for (const auto& [digest, blob] : sorted) store.AddBlob(*blob);
    return absl::OkStatus();
  });
}

absl::Status BlobLedger::CollectJobs(const std::function<bool()>& go_on, Collected& collected) {
  constexpr int kJobsAtOnce = 20;
  for (bool more = true; more && go_on();) {
    KILN_RETURN_IF_ERROR(store_.Transact([&](Transaction& store) {
      for (int i = 0; i < kJobsAtOnce && more; ++i) {
        const bool is_over = collected.held_bytes > retention_.max_bytes;
        const std::optional<int64_t> freed =
            store.DeleteOldestJob(store.NowMs() - (is_over ? retention_.GraceMs() : retention_.keep_ms));
        more = freed.has_value();
        collected.held_bytes -= freed.value_or(0);
        collected.jobs += more ? 1 : 0;
      }
      return absl::OkStatus();
    }));
    // Another daemon may be freeing the same excess.
    if (!more || collected.held_bytes <= retention_.max_bytes) continue;
    KILN_RETURN_IF_ERROR(store_.Transact([&](Transaction& store) {
      collected.held_bytes = store.HeldBytes();
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

absl::StatusOr<BlobLedger::Collected> BlobLedger::Collect(const std::function<bool()>& go_on) {
  Collected collected;
  KILN_RETURN_IF_ERROR(store_.Transact([&](Transaction& store) {
    store.DeleteWorkers(store.NowMs() - kForgetWorkersMs);
    store.DeleteResults({.unused_since_ms = store.NowMs() - retention_.keep_ms});
    collected.held_bytes = store.HeldBytes();
    return absl::OkStatus();
  }));
  KILN_RETURN_IF_ERROR(CollectJobs(go_on, collected));
  for (std::optional<std::string> last = ""; last && go_on(); collected.blobs += last ? 1 : 0) {
    KILN_RETURN_IF_ERROR(store_.Transact([&](Transaction& store) {
      // Twice the grace, since a use is recorded only once the last is a grace old.
      last = store.TakeGarbage(store.NowMs() - 2 * retention_.GraceMs(), *last);
      return last ? content_.Remove(*last) : absl::OkStatus();
    }));
  }
  return collected;
}

absl::StatusOr<bool> BlobLedger::SeemsMisplaced() {
  std::vector<v1::Blob> latest;
  KILN_RETURN_IF_ERROR(store_.Transact([&](Transaction& store) {
    latest = store.ListHeldBlobs(8);
    return absl::OkStatus();
  }));
  KILN_ASSIGN_OR_RETURN(const std::vector<v1::Blob> missing, content_.FindMissing(latest));
  return !latest.empty() && missing.size() == latest.size();
}

}  // namespace kiln
