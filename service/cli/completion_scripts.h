#pragma once

#include <string_view>

namespace kiln {

// A file of packaging/completion, by its name. Empty if there is none.
std::string_view CompletionScript(std::string_view name);

}  // namespace kiln
