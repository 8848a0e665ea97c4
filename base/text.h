#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kiln {

bool IsUtf8(std::string_view text);

// Decodes UTF-8. Each invalid byte becomes U+FFFD.
std::u32string CodePointsOf(std::string_view text);

// Returns one line of valid UTF-8 that is safe to store and to show on a terminal. Control characters and
// invalid bytes become escapes such as \x1b, and anything past `max_bytes` becomes an ellipsis.
std::string Printable(std::string_view text, size_t max_bytes = 4000);

std::string AsciiLower(std::string_view text);

// Replaces the backslashes of a path that was written on Windows.
std::string WithForwardSlashes(std::string_view path);

// "640x360" gives 640 and 360.
std::optional<std::pair<int, int>> ParseSize(std::string_view text);

// `*` matches any run of characters and `?` any one. Brackets are ordinary, as names often hold them.
bool MatchesGlob(std::string_view pattern, std::string_view text);

// Returns the name with the least edit distance from `word`, ignoring case, or "" if there are no names.
std::string_view NearestName(std::string_view word, std::span<const std::string_view> names);
// Returns up to `most` of the names, starting with the nearest to `word`.
std::vector<std::string> NearestNames(std::string_view word, std::span<const std::string> names,
                                      size_t most = 3);

// Returns "a, b, c", or "a, b and 7 more" if there are more than `most`.
std::string JoinNames(std::span<const std::string> names, size_t most = 60);

// Returns text such as "1 file" or "2 files".
std::string CountOf(int64_t count, std::string_view noun);

// Returns text such as "312 B" or "4.2 MiB".
std::string ByteSize(uint64_t bytes);

}  // namespace kiln
