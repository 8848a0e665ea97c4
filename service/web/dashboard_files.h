#pragma once

#include <string_view>

namespace kiln {

// Returns the content of a file of service/web/dashboard, or "" if there is none of that name.
std::string_view DashboardFile(std::string_view name);
// The same for the modules of runtime/web.
std::string_view WebRuntimeFile(std::string_view name);

}  // namespace kiln
