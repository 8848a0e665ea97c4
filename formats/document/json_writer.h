#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kiln {

// A JSON value to write. Keys keep their order, and whole numbers have no ".0".
class JsonValue {
 public:
  // NOLINTBEGIN(google-explicit-constructor): so that objects can be written as literals.
  JsonValue(bool value);
  JsonValue(double value);
  JsonValue(std::integral auto value) : JsonValue(static_cast<double>(value)) {}
  JsonValue(const std::string& value);
  JsonValue(const char* value) : JsonValue(std::string(value)) {}
  // NOLINTEND(google-explicit-constructor)

  static JsonValue Object(std::initializer_list<std::pair<const char*, JsonValue>> members = {});
  static JsonValue Array(std::initializer_list<JsonValue> elements = {});
  template <typename Convert = std::identity>
  static JsonValue ArrayOf(const auto& elements, const Convert& convert = {}) {
    JsonValue array = Array();
    for (const auto& element : elements) array.Append(std::invoke(convert, element));
    return array;
  }

  // Adds a member to this object, or replaces the one that has this key.
  void Set(const std::string& key, const JsonValue& value);
  // Adds a member whose key this object does not have yet, which is quicker for a large one.
  void Add(const std::string& key, const JsonValue& value);
  void Append(const JsonValue& element);

  // Returns this value as one that is written on a single line, and can no longer be changed.
  JsonValue OnOneLine() const;

  // Returns the value as indented JSON, with a final line break.
  std::string Text() const;

 private:
  JsonValue() = default;
  void Write(const std::string& indent, std::string& out) const;

  // The value as JSON. For an array or an object, it is only the pair of brackets.
  std::string text_;
  std::vector<JsonValue> members_;
  // In an object, the key of each member.
  std::vector<std::string> keys_;
};

// Returns `text` in quotes, with JSON's escapes. A byte that is not UTF-8 becomes U+FFFD.
std::string JsonString(std::string_view text);

// Writes digits, with a point or exponent, that read back as the same double. NaN and infinity become null.
std::string JsonFraction(double value);

}  // namespace kiln
