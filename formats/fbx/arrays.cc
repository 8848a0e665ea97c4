#include "formats/fbx/arrays.h"

#include <fmt/core.h>

#include <type_traits>

#include "base/parse_number.h"
#include "formats/inflate.h"

namespace kiln::fbx {
namespace {

template <typename Number, typename Stored>
Number ConvertNumber(Stored stored) {
  if constexpr (std::is_integral_v<Number> && !std::is_integral_v<Stored>) {
    return ToWhole<Number>(stored);
  } else {
    return static_cast<Number>(stored);
  }
}

// If an array is damaged, each of these returns fewer numbers than it should have.

template <typename Number, typename Stored>
std::vector<Number> DecodeBinary(const StoredArray& array, bool big_endian) {
  const size_t size = array.count * sizeof(Stored);
  const std::string inflated = array.deflated ? Inflate(array.bytes, size).value_or("") : "";
  const std::string_view bytes = array.deflated ? inflated : array.bytes;
  if (bytes.size() < size) return {};
  std::vector<Number> numbers(array.count);
  for (size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = ConvertNumber<Number>(LoadNumber<Stored>(&bytes[i * sizeof(Stored)], big_endian));
  }
  return numbers;
}

template <typename Number>
std::optional<Number> ParseElement(std::string_view word) {
  if constexpr (std::is_integral_v<Number>) {
    if (const std::optional<int64_t> whole = IntegerOfWord(word)) return ConvertNumber<Number>(*whole);
  }
  const std::optional<double> real = NumberOfWord(word);
  return real ? std::optional(ConvertNumber<Number>(*real)) : std::nullopt;
}

template <typename Number>
std::vector<Number> DecodeText(const StoredArray& array) {
  const auto separates = [](char c) { return c == ',' || c == ';' || static_cast<unsigned char>(c) <= ' '; };
  const std::string_view text = array.bytes;
  std::vector<Number> numbers;
  numbers.reserve(std::min<size_t>(array.count, text.size()));
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ';') at = std::min(text.find_first_of("\r\n", at), text.size());
    if (at == text.size() || separates(text[at])) continue;
    const std::string_view word(&text[at], std::find_if(&text[at], text.end(), separates));
    const std::optional<Number> number = ParseElement<Number>(word);
    if (!number || numbers.size() == array.count) return {};
    numbers.push_back(*number);
    at += word.size() - 1;
  }
  return numbers;
}

template <typename Number>
std::vector<Number> DecodeArray(const StoredArray& array, bool big_endian) {
  switch (array.type) {
    case StoredArray::kText:
      return DecodeText<Number>(array);
    case 'd':
      return DecodeBinary<Number, double>(array, big_endian);
    case 'f':
      return DecodeBinary<Number, float>(array, big_endian);
    case 'l':
      return DecodeBinary<Number, int64_t>(array, big_endian);
    case 'i':
      return DecodeBinary<Number, int32_t>(array, big_endian);
    default:
      return DecodeBinary<Number, uint8_t>(array, big_endian);
  }
}

}  // namespace

template <typename Number>
std::vector<Number> Arrays::Read(const Record& record) {
  const StoredArray* array = record.values.empty() ? nullptr : std::get_if<StoredArray>(record.values.data());
  const size_t count = array != nullptr ? array->count : record.values.size();
  if (count == 0 || !budget_.AddBytes(static_cast<int64_t>(count * sizeof(Number)))) return {};
  std::vector<Number> numbers;
  if (array != nullptr) {
    numbers = DecodeArray<Number>(*array, document_.tree().big_endian);
  } else {
    // Some exporters write a plain list of values, as FBX 6 did.
    for (size_t i = 0; i < count; ++i) numbers.push_back(ConvertNumber<Number>(record.Number(i)));
  }
  if (numbers.size() == count) return numbers;
  document_.Fail(record, fmt::format("{} does not hold the {} numbers that it promises", record.name, count));
  return {};
}

template std::vector<int32_t> Arrays::Read(const Record&);
template std::vector<int64_t> Arrays::Read(const Record&);
template std::vector<float> Arrays::Read(const Record&);
template std::vector<double> Arrays::Read(const Record&);

}  // namespace kiln::fbx
