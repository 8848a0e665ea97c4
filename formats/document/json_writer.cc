#include "formats/document/json_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/document/rapidjson.h"

namespace kiln {
namespace {

// Returns the digits of a positive number, and the power of ten that multiplies them, by Grisu2 (Loitsch,
// "Printing floating-point numbers quickly and accurately with integers", 2010). RapidJSON's writer leaves
// long numbers unrounded and fmt settles ties differently, so either would change the bytes of Kiln's files.
std::pair<std::string, int> DecimalDigits(double value) {
  using rapidjson::internal::DiyFp;
  DiyFp lower;
  DiyFp upper;
  DiyFp(value).NormalizedBoundaries(&lower, &upper);
  int exponent = 0;
  const DiyFp scale = rapidjson::internal::GetCachedPower(upper.e, &exponent);
  // Digits are taken from the highest number that reads back as `value`, until the rest no longer matters.
  __uint128_t rest = (upper * scale).f - 1;
  __uint128_t slack = rest - (lower * scale).f - 1;
  __uint128_t excess = rest - (DiyFp(value).Normalize() * scale).f;
  __uint128_t unit = __uint128_t{1} << -(upper * scale).e;
  for (; unit * 10 <= rest; unit *= 10) ++exponent;
  uint64_t digits = rest / unit;
  for (rest %= unit; rest > slack; rest %= unit, --exponent) {
    rest *= 10;
    slack *= 10;
    excess *= 10;
    digits = digits * 10 + rest / unit;
  }
  // The last digit then comes down for as long as that brings the result nearer to `value`.
  for (; rest + unit <= slack && 2 * rest + unit < 2 * excess; rest += unit) --digits;
  return {std::to_string(digits), exponent};
}

}  // namespace

std::string JsonFraction(double value) {
  if (!std::isfinite(value)) return "null";
  if (std::signbit(value)) return '-' + JsonFraction(-value);
  if (value == 0) return "0.0";
  auto [digits, exponent] = DecimalDigits(value);
  const int before_point = static_cast<int>(digits.size()) + exponent;
  if (before_point < -3 || before_point > 15)
    return fmt::format("{}e{:+03}", digits.size() > 1 ? digits.insert(1, ".") : digits, before_point - 1);
  if (exponent >= 0) return digits.append(exponent, '0') + ".0";
  return before_point > 0 ? digits.insert(before_point, ".") : "0." + digits.insert(0, -before_point, '0');
}

std::string JsonString(std::string_view text) {
  constexpr std::u32string_view kEscaped = U"\"\\\b\f\n\r\t";
  constexpr std::string_view kEscapeLetters = R"("\bfnrt)";
  rapidjson::StringBuffer out;
  for (const char32_t letter : CodePointsOf(text)) {
    if (const size_t escape = kEscaped.find(letter); escape != std::u32string_view::npos) {
      out.Put('\\');
      out.Put(kEscapeLetters[escape]);
    } else if (letter < ' ') {
      fmt::format("\\u{:04x}", static_cast<int>(letter)).copy(out.Push(6), 6);
    } else {
      rapidjson::UTF8<>::Encode(out, letter);
    }
  }
  return fmt::format("\"{}\"", out.GetString());
}

JsonValue::JsonValue(bool value) : text_(value ? "true" : "false") {}
JsonValue::JsonValue(const std::string& value) : text_(JsonString(value)) {}

JsonValue::JsonValue(double value) {
  const bool is_whole = value == std::floor(value) && std::abs(value) < 0x1p53;
  text_ = is_whole ? std::to_string(static_cast<int64_t>(value)) : JsonFraction(value);
}

JsonValue JsonValue::Object(std::initializer_list<std::pair<const char*, JsonValue>> members) {
  JsonValue object;
  object.text_ = "{}";
  for (const auto& [key, value] : members) object.Set(key, value);
  return object;
}

JsonValue JsonValue::Array(std::initializer_list<JsonValue> elements) {
  JsonValue array;
  array.text_ = "[]";
  array.members_ = elements;
  return array;
}

void JsonValue::Set(const std::string& key, const JsonValue& value) {
  if (const auto found = std::ranges::find(keys_, key); found != keys_.end()) {
    members_[found - keys_.begin()] = value;
    return;
  }
  Add(key, value);
}

void JsonValue::Add(const std::string& key, const JsonValue& value) {
  keys_.push_back(key);
  members_.push_back(value);
}

void JsonValue::Append(const JsonValue& element) { members_.push_back(element); }

JsonValue JsonValue::OnOneLine() const {
  if (members_.empty()) return *this;
  JsonValue line;
  for (size_t i = 0; i < members_.size(); ++i) {
    line.text_ += i == 0 ? text_.substr(0, 1) : ", ";
    if (!keys_.empty()) line.text_ += JsonString(keys_[i]) + ": ";
    line.text_ += members_[i].OnOneLine().text_;
  }
  line.text_ += text_.back();
  return line;
}

std::string JsonValue::Text() const {
  std::string out;
  Write("\n", out);
  return out + '\n';
}

// `indent` is the line break and the spaces that start this value's line.
void JsonValue::Write(const std::string& indent, std::string& out) const {
  if (members_.empty()) {
    out += text_;
    return;
  }
  const std::string inner = indent + "  ";
  for (size_t i = 0; i < members_.size(); ++i) {
    (out += i == 0 ? text_.front() : ',') += inner;
    if (!keys_.empty()) out += JsonString(keys_[i]) + ": ";
    members_[i].Write(inner, out);
  }
  (out += indent) += text_.back();
}

}  // namespace kiln
