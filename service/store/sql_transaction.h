#pragma once

#include "service/store/database.h"
#include "service/store/store.h"

namespace kiln {

// Store::Transact on one connection. `announcement` is the SQL that wakes listeners, if the database has any.
absl::Status RunTransaction(Database& database, int64_t now_ms, const std::string& announcement,
                            const std::function<absl::Status(Transaction&)>& work);

}  // namespace kiln
