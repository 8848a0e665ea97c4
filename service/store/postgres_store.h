#pragma once

#include <memory>
#include <string>

#include "service/store/store.h"

namespace kiln {

// Creates the tables, or brings them up to date. Any number of stores may share them. With no clock, it uses
// the server's.
absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(const std::string& url, Clock clock = {});

// Such as "the PostgreSQL database kiln on db.example". It holds no password.
std::string DescribePostgres(const std::string& url);

}  // namespace kiln
