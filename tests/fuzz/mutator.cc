#include "tests/fuzz/mutator.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <vector>

#include "base/text.h"

namespace kiln::fuzz {
namespace {

constexpr std::array kNumbers = {"0",    "-0.0", "1",     "-1",     "2",          "3",
                                 "0.5",  "1e-9", "1e-45", "1e-320", "16",         "50",
                                 "255",  "600",  "4096",  "65536",  "2147483647", "-2147483648",
                                 "1e10", "3e38", "1e308", "-1e308", "4294967296", "9223372036854775807"};
constexpr std::array kValues = {"null", "true", "[]",     "{}",    "[[]]",        "[0, 0]", "[1, 2, 3]",
                                "[{}]", "\"\"", "\"..\"", "\"*\"", "\"\\u0000\"", "\"é\""};
constexpr std::array<uint32_t, 14> kWords = {0,          1,          2,          0xff,       0x400,
                                             0x7fff,     0xffff,     0x10000,    0x7f7fffff, 0x7f800000,
                                             0x7fc00000, 0x7fffffff, 0x80000000, 0xffffffff};

template <typename List>
auto Pick(const List& list, std::mt19937& random) {
  return list[random() % list.size()];
}

// A number, a string, or brackets with all that they hold.
struct Span {
  size_t start;
  size_t size;
};

bool IsDigit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

std::vector<Span> SpansOf(const std::string& text) {
  std::vector<Span> spans;
  std::vector<size_t> open;
  for (size_t at = 0; at < text.size();) {
    size_t end = at + 1;
    if (text[at] == '"') {
      end = std::min(text.find('"', end), text.size() - 1) + 1;
      spans.push_back({at, end - at});
    } else if (IsDigit(text[at]) || text[at] == '-') {
      end = std::min(text.find_first_not_of("0123456789.e-", end), text.size());
      spans.push_back({at, end - at});
    } else if (text[at] == '[' || text[at] == '{') {
      open.push_back(at);
    } else if ((text[at] == ']' || text[at] == '}') && !open.empty()) {
      spans.push_back({open.back(), end - open.back()});
      open.pop_back();
    }
    at = end;
  }
  return spans;
}

void MutateText(std::string& text, const std::vector<Span>& spans, std::mt19937& random) {
  const auto [start, size] = Pick(spans, random);
  const std::string own = text.substr(start, size);
  std::vector<Span> alike;
  std::ranges::copy_if(spans, std::back_inserter(alike),
                       [&](Span span) { return text[span.start] == own[0]; });
  const Span other = Pick(random() % 4 == 0 ? spans : alike, random);
  const bool is_key = text[start + size] == ':';
  const auto choice = random() % 8;
  if (choice < 6 && (IsDigit(own[0]) || own[0] == '-')) {
    text.replace(start, size, Pick(kNumbers, random));
  } else if (choice < 5 || is_key) {
    text.replace(start, size, text.substr(other.start, other.size));
  } else if (choice == 5) {
    text.insert(start, own + ',');
  } else {
    text.replace(start, size, Pick(kValues, random));
  }
}

void MutateBinary(std::string& bytes, std::mt19937& random) {
  if (bytes.size() < 4 || random() % 16 == 0) return bytes.resize(random() % (bytes.size() + 1));
  const size_t width = size_t{1} << random() % 3;
  size_t at = random() % (bytes.size() - 3);
  // Padding holds nothing to get wrong.
  for (int tries = 0; tries < 100 && bytes[at] == 0; ++tries) at = random() % (bytes.size() - 3);
  const uint32_t word = Pick(kWords, random);
  std::memcpy(&bytes[at - at % width], &word, width);
}

}  // namespace

void Mutate(std::string& content, std::mt19937& random) {
  const bool is_text = IsUtf8(content) && content.find('\0') == std::string::npos;
  const std::vector<Span> spans = is_text ? SpansOf(content) : std::vector<Span>();
  spans.empty() ? MutateBinary(content, random) : MutateText(content, spans, random);
}

}  // namespace kiln::fuzz
