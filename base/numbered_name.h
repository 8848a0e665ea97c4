#pragma once

#include <cstdint>
#include <string>

namespace kiln {

// Near the start of each file of a sequence, which tells it from other people's files of such names.
inline constexpr const char* kSequenceMark = "Kiln frame";

// The names of a sequence of files, such as walk_0000.png, walk_0001.png and so on.
struct NumberedName {
  std::string At(int64_t number) const {
    const std::string text = std::to_string(number);
    return prefix + std::string(digits > std::ssize(text) ? digits - text.size() : 0, '0') + text + suffix;
  }

  std::string prefix;
  // At least this many.
  int digits = 1;
  std::string suffix;
};

}  // namespace kiln
