#pragma once

#include "service/store/database.h"
#include "service/store/store.h"

namespace kiln {

// Implements Store::Transact on one connection. `announcement` is the SQL that wakes listeners, or "".
absl::Status RunTransaction(Database& database, int64_t now_ms, const std::string& announcement,
                            const std::function<absl::Status(Transaction&)>& work);

}  // namespace kiln
