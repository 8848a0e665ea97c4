#pragma once

#include <span>
#include <string_view>

#include "service/store/database.h"

namespace kiln {

// Entry n takes a database from schema version n to n + 1. Released entries never change: add a new one.
// It may only add, as daemons of the release before go on using the database during an upgrade.
std::span<const std::string_view> SchemaMigrations();

// Applies the migrations that `database` lacks, all or none. Refuses a database from a later release.
absl::Status Migrate(Database& database, std::span<const std::string_view> migrations);

}  // namespace kiln
