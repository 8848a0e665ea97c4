#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>

namespace kiln {

// The pattern of a numbered sequence of files, such as walk_0000.png, walk_0001.png and so on.
struct NumberedName {
  // Splits a name at its first %d or %04d, if it has one. Any other per cent sign is an ordinary character.
  static std::optional<NumberedName> Parse(const std::string& name) {
    for (size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
      size_t end = at + 1;
      if (name[end] == '0') ++end;
      const int digits = name[end] >= '1' && name[end] <= '9' ? name[end++] - '0' : 1;
      if (name[end] == 'd') return NumberedName{name.substr(0, at), digits, name.substr(end + 1)};
    }
    return std::nullopt;
  }

  // Returns the number for which At gives `name`, if there is one.
  std::optional<int64_t> NumberOf(const std::string& name) const {
    int64_t number = -1;
    if (name.starts_with(prefix)) std::from_chars(&name[prefix.size()], name.data() + name.size(), number);
    return number >= 0 && At(number) == name ? std::optional(number) : std::nullopt;
  }

  std::string At(int64_t number) const {
    const std::string text = std::to_string(number);
    return prefix + std::string(digits > std::ssize(text) ? digits - text.size() : 0, '0') + text + suffix;
  }

  std::string prefix;
  // Numbers are padded with zeros to this length.
  int digits = 1;
  std::string suffix;
};

}  // namespace kiln
