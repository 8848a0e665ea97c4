#pragma once

#include <memory>
#include <string>

#include "service/store/store.h"

namespace kiln {

// Creates or migrates the tables, which any number of stores may share. With no clock, it uses the server's.
absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(const std::string& url, Clock clock = {});

// Returns text such as "the PostgreSQL database kiln on db.example", which holds no password.
std::string DescribePostgres(const std::string& url);

}  // namespace kiln
