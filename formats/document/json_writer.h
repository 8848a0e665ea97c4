#pragma once

#include <nlohmann/json_fwd.hpp>

#include <concepts>
#include <initializer_list>
#include <memory>
#include <string>
#include <utility>

namespace kiln {

// A JSON value to write, behind a light header. Keys keep their order, and whole numbers have no ".0".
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

  JsonValue(JsonValue&& other) noexcept;
  ~JsonValue();

  void Set(const std::string& key, const JsonValue& value);
  void Append(const JsonValue& element);

  // Indented, with a final newline.
  std::string Text() const;

 private:
  JsonValue();

  std::unique_ptr<nlohmann::ordered_json> value_;
};

}  // namespace kiln
