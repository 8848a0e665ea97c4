#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// A JsonDocument sorts its keys. This gives, in the file's order and each once, those of the object that the
// root has as `member`. A JsonDocument must have accepted `bytes`.
std::vector<std::string> KeysAsWritten(std::string_view bytes, std::string_view member);

}  // namespace kiln
