// Ties a blob store to one database. Two farms in one store would collect each other's files as garbage.
#pragma once

#include <string>

#include "service/store/blob_store.h"
#include "service/store/store.h"

namespace kiln {

// Returns a random id that is the same for all of a database's daemons.
absl::StatusOr<std::string> FarmIdOf(Store& store);

// Marks the blob store as that farm's, unless it is marked already. Returns InvalidArgument if it is
// another's. `place` names the store in that error.
absl::Status ClaimBlobStore(BlobStore& blobs, const std::string& farm_id, const std::string& place);

}  // namespace kiln
