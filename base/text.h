#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace kiln {

bool IsUtf8(std::string_view text);

// A stray byte gives U+FFFD.
std::u32string CodePointsOf(std::string_view text);

// One line of valid UTF-8 that is safe to store and to show on a terminal: control characters and stray bytes
// become escapes such as \x1b, and anything past `max_bytes` becomes an ellipsis.
std::string Printable(std::string_view text, size_t max_bytes = 4000);

std::string AsciiLower(std::string_view text);

// Paths that were written on Windows have backslashes.
std::string WithForwardSlashes(std::string_view path);

// "640x360" gives 640 and 360.
std::optional<std::pair<int, int>> ParseSize(std::string_view text);

// `*` matches any run of characters and `?` any one. Brackets are ordinary, as names often hold them.
bool MatchesGlob(std::string_view pattern, std::string_view text);

// The name that needs the fewest edits to become `word`, or "" when there are no names.
std::string_view NearestName(std::string_view word, std::span<const std::string_view> names);

// "a, b, c", or "a, b and 7 more" when there are over `most`.
std::string JoinNames(std::span<const std::string> names, size_t most = 60);

// "1 file", "2 files".
std::string CountOf(int64_t count, std::string_view noun);

// "312 B", "4.2 MiB".
std::string ByteSize(uint64_t bytes);

}  // namespace kiln
