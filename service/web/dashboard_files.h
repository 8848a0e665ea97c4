#pragma once

#include <string_view>

namespace kiln {

// A file of service/web/dashboard, by its name. Empty if there is none.
std::string_view DashboardFile(std::string_view name);

}  // namespace kiln
