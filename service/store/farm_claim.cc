#include "service/store/farm_claim.h"

#include <fmt/core.h>

#include "base/digest.h"

namespace kiln {
namespace {

constexpr const char* kFarmNote = "kiln-farm";

}  // namespace

absl::StatusOr<std::string> FarmIdOf(Store& store) {
  return store.Run([](Transaction& transaction) { return transaction.Setting("farm_id", RandomHex(32)); });
}

absl::Status ClaimBlobStore(BlobStore& blobs, const std::string& farm_id, const std::string& place) {
  absl::StatusOr<std::string> owner = blobs.ReadNote(kFarmNote);
  if (absl::IsNotFound(owner.status())) {
    KILN_RETURN_IF_ERROR(blobs.WriteNote(kFarmNote, farm_id));
    // Another farm may have done the same just now.
    owner = blobs.ReadNote(kFarmNote);
  }
  KILN_RETURN_IF_ERROR(owner.status());
  return Require(
      *owner == farm_id,
      fmt::format("{} belongs to another farm, with another database; give each its own --blobs, or "
                  "if that farm is gone for good, delete \"{}\" there",
                  place, kFarmNote));
}

}  // namespace kiln
