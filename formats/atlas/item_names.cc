#include "formats/atlas/item_names.h"

#include <absl/strings/ascii.h>

#include <utility>

#include "base/parse_number.h"
#include "formats/aseprite/file_name.h"

namespace kiln::atlas {
namespace {

using Tags = std::span<const aseprite::Tag>;
using Names = std::span<const std::string>;

constexpr std::string_view kDigits = "0123456789";
constexpr int kNoTag = ItemName::kNoTag;
// A sprite cannot have more frames than this.
constexpr int kHighestNumber = 65'535;

void SetNumber(std::string_view digits, ItemName& item) {
  const int64_t number = IntegerOfWord(digits).value_or(-1);
  if (number < 0 || number > kHighestNumber) return;
  item.number = number;
  item.is_padded = digits.size() > 1 && digits[0] == '0';
}

// Returns where `word` last stands in `text` with no letter beside it. A number would be taken for a frame's.
size_t FindWord(std::string_view text, std::string_view word) {
  if (word.find_first_not_of(kDigits) == std::string_view::npos) return std::string_view::npos;
  size_t at = text.rfind(word);
  const auto is_letter = [&](size_t i) { return i < text.size() && absl::ascii_isalpha(text[i]); };
  while (at != std::string_view::npos && (is_letter(at - 1) || is_letter(at + word.size())))
    at = at == 0 ? std::string_view::npos : text.rfind(word, at - 1);
  return at;
}

// Removes the word that ends last in `text`, since a title comes first, and returns its index or -1.
int TakeWord(std::string& text, Names words) {
  int best = -1;
  std::pair<size_t, size_t> best_end_and_size;
  for (int i = 0; i < std::ssize(words); ++i) {
    const size_t at = FindWord(text, words[i]);
    const std::pair end_and_size(at + words[i].size(), words[i].size());
    if (at == std::string::npos || end_and_size <= best_end_and_size) continue;
    best = i;
    best_end_and_size = end_and_size;
  }
  const auto [end, size] = best_end_and_size;
  if (best >= 0) text.replace(end - size, size, " ");
  return best;
}

// Removes the last run of digits from `text`, and returns it.
std::string TakeLastDigits(std::string& text) {
  const size_t end = text.find_last_of(kDigits) + 1;
  if (end == 0) return "";
  const size_t start = text.find_last_not_of(kDigits, end - 1) + 1;
  std::string digits = text.substr(start, end - start);
  text.replace(start, end - start, " ");
  return digits;
}

// "imp (Layer 1) #" gives "imp_Layer_1".
std::string WordsOf(std::string_view text) {
  std::string words;
  for (const char letter : text) {
    const bool parts_words = letter == ' ' || absl::ascii_ispunct(letter);
    if (!parts_words || (!words.empty() && words.back() != '_')) words += parts_words ? '_' : letter;
  }
  return words.substr(0, words.find_last_not_of('_') + 1);
}

// Returns the tag of this name, or else the shortest that contains it, since "Item Tagname" may add to it.
int FindTag(std::string_view name, Tags tags) {
  int best = kNoTag;
  for (int i = 0; i < std::ssize(tags); ++i) {
    if (tags[i].name == name) return i;
    const bool is_shorter = best == kNoTag || tags[i].name.size() < tags[best].name.size();
    if (is_shorter && FindWord(tags[i].name, name) != std::string_view::npos) best = i;
  }
  return best;
}

}  // namespace

ItemName ParseDefaultName(std::string_view name, Tags tags) {
  ItemName item;
  std::string_view text = name.substr(0, name.rfind('.'));
  const size_t mark = text.find(" #");
  // A tag of one frame has no number, but its name may end in one.
  const int lone_tag = mark == std::string_view::npos ? kNoTag : FindTag(text.substr(mark + 2), tags);
  const size_t space = text.rfind(' ');
  if (space != std::string_view::npos && (lone_tag == kNoTag || tags[lone_tag].length() > 1))
    SetNumber(text.substr(space + 1), item);
  if (item.number) text = text.substr(0, space);
  std::string_view unlisted_tag;
  if (mark != std::string_view::npos) {
    item.tag = FindTag(text.substr(mark + 2), tags);
    if (item.tag == kNoTag) unlisted_tag = text.substr(mark);
    text = text.substr(0, mark);
  }
  if (const size_t open = text.find(" ("); open != std::string_view::npos && text.ends_with(')')) {
    item.layer = text.substr(open + 2, text.size() - open - 3);
    text = text.substr(0, open);
  }
  item.rest = WordsOf(std::string(text).append(unlisted_tag));
  return item;
}

ItemName ParseCustomName(std::string name, Names tags, Names layers) {
  ItemName item;
  if (aseprite::HasExtension(name)) name.erase(name.rfind('.'));
  if (const int layer = TakeWord(name, layers); layer >= 0) item.layer = layers[layer];
  item.tag = TakeWord(name, tags);
  SetNumber(TakeLastDigits(name), item);
  item.rest = WordsOf(name);
  return item;
}

}  // namespace kiln::atlas
