#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

namespace kiln {

// Parses the whole word as an integer, or returns nothing.
inline std::optional<int64_t> IntegerOfWord(std::string_view word) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc() && end == word.end() ? std::optional(number) : std::nullopt;
}

// Parses the whole word as a number, or returns nothing. The result may be NaN or infinite.
inline std::optional<double> NumberOfWord(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error == std::errc::invalid_argument) return std::nullopt;
  // Programs built on Windows print NaN as "-1.#IND" or "1.#QNAN".
  if (end != word.end()) return *end == '#' && end[-1] == '.' ? std::optional<double>(NAN) : std::nullopt;
  const bool overflows = error != std::errc() && word.find('-', 1) == std::string_view::npos;
  return overflows ? INFINITY : number;
}

}  // namespace kiln
