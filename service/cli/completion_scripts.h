#pragma once

#include <string_view>

namespace kiln {

// Returns the content of a file of packaging/completion, or "" if there is none of that name.
std::string_view CompletionScript(std::string_view name);

}  // namespace kiln
