#pragma once

#include <span>
#include <string_view>

#include "service/store/sqlite.h"

namespace kiln {

// Entry n takes a database from schema version n to n + 1. Released entries never change: add a new one.
std::span<const std::string_view> SchemaMigrations();

// Applies the migrations that `database` lacks, all or none. Refuses a database from a later release.
absl::Status Migrate(Sqlite& database, std::span<const std::string_view> migrations);

}  // namespace kiln
