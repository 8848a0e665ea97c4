#include "base/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <vector>

namespace kiln {
namespace {

struct Character {
  // The length in bytes, or 0 if the character is malformed.
  size_t length;
  char32_t code;
};

Character FirstCharacter(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return length > 0 ? Character{static_cast<size_t>(length), static_cast<char32_t>(code)}
                    : Character{0, U'\uFFFD'};
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t substituted = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({substituted, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::u32string CodePointsOf(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) {
    const auto [length, code] = FirstCharacter(text);
    codes += code;
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return codes;
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const size_t length = FirstCharacter(text).length;
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string Printable(std::string_view text, size_t max_bytes) {
  std::string shown;
  while (!text.empty()) {
    if (shown.size() >= max_bytes) return shown + "…";
    const auto [length, code] = FirstCharacter(text);
    if (length == 0 || utf8proc_category(static_cast<utf8proc_int32_t>(code)) == UTF8PROC_CATEGORY_CC) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
      text.remove_prefix(1);
    } else {
      shown += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return shown;
}

std::string AsciiLower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string WithForwardSlashes(std::string_view path) {
  std::string slashed(path);
  std::ranges::replace(slashed, '\\', '/');
  return slashed;
}

std::optional<std::pair<int, int>> ParseSize(std::string_view text) {
  const auto parse = [](std::string_view digits, int& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end();
  };
  const size_t cross = text.find_first_of("xX");
  std::pair<int, int> size;
  const bool parses = cross != std::string_view::npos && parse(text.substr(0, cross), size.first) &&
                      parse(text.substr(cross + 1), size.second);
  return parses ? std::optional(size) : std::nullopt;
}

bool MatchesGlob(std::string_view pattern, std::string_view text) {
  size_t p = 0;
  size_t t = 0;
  size_t star = std::string_view::npos;
  size_t star_end = 0;
  while (t < text.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = p++;
      star_end = t;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
      t += pattern[p++] == '?' ? std::max<size_t>(1, FirstCharacter(text.substr(t)).length) : 1;
    } else if (star != std::string_view::npos) {
      p = star + 1;
      t = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

std::string_view NearestName(std::string_view word, std::span<const std::string_view> names) {
  if (names.empty()) return {};
  const std::string lower = AsciiLower(word.substr(0, 100));
  return std::ranges::min(names, {},
                          [&](std::string_view name) { return EditDistance(lower, AsciiLower(name)); });
}

std::vector<std::string> NearestNames(std::string_view word, std::span<const std::string> names,
                                      size_t most) {
  std::vector<std::string_view> left(names.begin(), names.end());
  std::vector<std::string> nearest;
  while (nearest.size() < most && !left.empty())
    std::erase(left, nearest.emplace_back(NearestName(word.substr(0, 200), left)));
  return nearest;
}

std::string JoinNames(std::span<const std::string> names, size_t most) {
  std::string joined;
  for (size_t i = 0; i < std::min(names.size(), most); ++i) joined += (i > 0 ? ", " : "") + names[i];
  if (names.size() > most) joined += fmt::format(" and {} more", names.size() - most);
  return joined;
}

std::string CountOf(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string ByteSize(uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB"};
  double amount = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return fmt::format("{:.1f} {}", amount, kUnits[unit]);
}

}  // namespace kiln
