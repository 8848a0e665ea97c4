// What a JsonDocument forgets of its text.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// A JsonDocument sorts its keys. This gives, in the file's order and each once, those of the object that the
// root has as `member`. A JsonDocument must have accepted `bytes`.
std::vector<std::string> KeysAsWritten(std::string_view bytes, std::string_view member);

// Gives the text with a line break and a number after each repeated key of the object that the root has as
// `member`, so that a JsonDocument keeps all of their values. `bytes` may be anything.
std::string WithRepeatedKeysNumbered(std::string_view bytes, std::string_view member);

// For each JSON pointer, the line on which its value starts, or its key if it has one. `bytes` may be
// anything.
std::map<std::string, int> LinesOfPointers(std::string_view bytes);

}  // namespace kiln
