#include "service/store/blob_ledger.h"

#include <algorithm>
#include <mutex>
#include <thread>

#include "base/backoff.h"
#include "service/messages.h"

namespace kiln {
namespace {

constexpr int64_t kForgetWorkersMs = 3'600'000;
constexpr int kGarbageAtOnce = 64;
// This outlasts a deletion with all its retries. Only a collector that dies keeps uploads waiting so long.
constexpr int64_t kDeletingMs = 600'000;

}  // namespace

absl::StatusOr<std::map<std::string, BlobState>> BlobLedger::Use(const Digests& digests) {
  return store_.Run(
      [&](Transaction& store) { return store.UseBlobs(digests, store.NowMs() - retention_.GraceMs()); });
}

absl::Status BlobLedger::AwaitDeletions(const Digests& digests) {
  constexpr int kMostLooks = 16;
  Backoff backoff(std::chrono::milliseconds(20), std::chrono::seconds(1));
  for (int look = 0; look < kMostLooks; ++look) {
    KILN_ASSIGN_OR_RETURN(const auto states, Use(digests));
    const auto is_going = [](const auto& blob) { return blob.second == BlobState::kBeingDeleted; };
    if (std::ranges::none_of(states, is_going)) return absl::OkStatus();
    std::this_thread::sleep_for(backoff.Next());
  }
  return TryAgainIn(1000, "an old copy of this content is still being deleted");
}

absl::Status BlobLedger::Read(const std::string& sha256, const ChunkSink& sink) {
  absl::Status read = content_.Read(sha256, sink);
  if (!absl::IsNotFound(read) && !absl::IsDataLoss(read)) return read;
  // Mark the blob absent, so the next job that needs it uploads it again, even if no sample finds it missing.
  const auto mark_absent = [&](Transaction& store) {
    const auto states = store.UseBlobs({sha256}, /*stale_ms=*/0);
    if (!states.empty() && states.begin()->second == BlobState::kStored) store.MarkBlobsAbsent({sha256});
  };
  store_.Run(mark_absent).IgnoreError();
  return read;
}

absl::StatusOr<std::vector<v1::Blob>> BlobLedger::FindMissing(std::span<const v1::Blob> blobs) {
  Digests digests;
  for (const v1::Blob& blob : blobs) digests.insert(blob.sha256());
  KILN_ASSIGN_OR_RETURN(const auto states, Use(digests));
  std::vector<v1::Blob> expected;
  std::vector<v1::Blob> missing;
  for (const v1::Blob& blob : blobs) {
    const auto state = states.find(blob.sha256());
    (state != states.end() && state->second == BlobState::kStored ? expected : missing).push_back(blob);
  }
  KILN_ASSIGN_OR_RETURN(const std::vector<v1::Blob> lost, content_.FindMissing(expected));
  missing.insert(missing.end(), lost.begin(), lost.end());
  return missing;
}

absl::Status BlobLedger::Write(std::span<const IncomingBlob> blobs) {
  // Rows are written in order, so that two uploads cannot each wait for a row of the other's.
  std::map<std::string, const v1::Blob*> sorted;
  Digests digests;
  for (const IncomingBlob& incoming : blobs)
    sorted[*digests.insert(incoming.blob.sha256()).first] = &incoming.blob;
  KILN_RETURN_IF_ERROR(AwaitDeletions(digests));
  KILN_RETURN_IF_ERROR(content_.Write(blobs));
  return store_.Run([&](Transaction& store) {
    for (const auto& [digest, blob] : sorted) store.AddBlob(*blob);
  });
}

absl::Status BlobLedger::CollectJobs(const std::function<bool()>& go_on, Collected& collected) {
  constexpr int kJobsAtOnce = 20;
  constexpr int64_t kKeepDraftsMs = int64_t{24} * 3600 * 1000;
  for (bool more = true; more && go_on();) {
    KILN_RETURN_IF_ERROR(store_.Run([&](Transaction& store) {
      for (int i = 0; i < kJobsAtOnce && more; ++i) {
        const bool is_over = collected.held_bytes > retention_.max_bytes;
        const int64_t keep_ms = is_over ? retention_.GraceMs() : retention_.keep_ms;
        // Drafts go first, so that they never push out a job that someone queued.
        std::optional<int64_t> freed =
            store.DeleteOldestJob(store.NowMs() - std::min(keep_ms, kKeepDraftsMs), /*only_drafts=*/true);
        if (!freed) freed = store.DeleteOldestJob(store.NowMs() - keep_ms, /*only_drafts=*/false);
        more = freed.has_value();
        collected.held_bytes -= freed.value_or(0);
        collected.jobs += more ? 1 : 0;
      }
    }));
    // Another daemon may be freeing the same excess.
    if (!more || collected.held_bytes <= retention_.max_bytes) continue;
    KILN_ASSIGN_OR_RETURN(collected.held_bytes, store_.Run(&Transaction::HeldBytes));
  }
  return absl::OkStatus();
}

absl::Status BlobLedger::DeleteGarbage(const Digests& garbage, Collected& collected) {
  const std::vector<std::string> digests(garbage.begin(), garbage.end());
  std::mutex mutex;
  Digests deleted;
  ForEachBlob(content_, digests.size(), [&](size_t i) {
    const absl::Status removed = content_.Remove(digests[i]);
    const std::lock_guard lock(mutex);
    collected.deletion_error.Update(removed);
    if (removed.ok()) deleted.insert(digests[i]);
    return absl::OkStatus();
  }).IgnoreError();
  collected.blobs += std::ssize(deleted);
  return store_.Run([&](Transaction& store) {
    // In this order, each row is written once. To update a row and then delete it takes a second, stronger
    // lock, and on PostgreSQL that can deadlock with a job that is about to hold the blob.
    store.ForgetBlobs(deleted);
    store.MarkBlobsAbsent(garbage);
  });
}

absl::StatusOr<BlobLedger::Collected> BlobLedger::Collect(const std::function<bool()>& go_on) {
  Collected collected;
  KILN_RETURN_IF_ERROR(store_.Run([&](Transaction& store) {
    store.DeleteWorkers(store.NowMs() - kForgetWorkersMs);
    store.DeleteResults({.unused_since_ms = store.NowMs() - retention_.keep_ms});
    collected.held_bytes = store.HeldBytes();
  }));
  KILN_RETURN_IF_ERROR(CollectJobs(go_on, collected));
  for (std::string last; go_on();) {
    Digests garbage;
    KILN_RETURN_IF_ERROR(store_.Run([&](Transaction& store) {
      // It takes twice the grace period, since a use is recorded only once the last record is that old.
      garbage = store.TakeGarbage(store.NowMs() - 2 * retention_.GraceMs(), last, kGarbageAtOnce,
                                  store.NowMs() + kDeletingMs);
    }));
    if (garbage.empty()) break;
    last = *garbage.rbegin();
    KILN_RETURN_IF_ERROR(DeleteGarbage(garbage, collected));
  }
  return collected;
}

absl::StatusOr<bool> BlobLedger::SeemsMisplaced() {
  KILN_ASSIGN_OR_RETURN(const auto latest,
                        store_.Run([](Transaction& store) { return store.ListHeldBlobs(8); }));
  KILN_ASSIGN_OR_RETURN(const std::vector<v1::Blob> missing, content_.FindMissing(latest));
  return !latest.empty() && missing.size() == latest.size();
}

}  // namespace kiln
