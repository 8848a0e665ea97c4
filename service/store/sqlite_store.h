#pragma once

#include <memory>

#include "base/files.h"
#include "service/store/store.h"

namespace kiln {

int64_t SystemClock();

// Creates the database, or brings its schema up to date. ":memory:" gives one that is not kept.
absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const Path& file, Clock clock = SystemClock);

}  // namespace kiln
