#include "formats/document/json_writer.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace kiln {

using Json = nlohmann::ordered_json;

JsonValue::JsonValue() : value_(std::make_unique<Json>()) {}
JsonValue::JsonValue(bool value) : JsonValue() { *value_ = value; }
JsonValue::JsonValue(const std::string& value) : JsonValue() { *value_ = value; }

JsonValue::JsonValue(double value) : JsonValue() {
  const bool whole = value == std::floor(value) && std::abs(value) < 0x1p53;
  *value_ = whole ? Json(static_cast<int64_t>(value)) : Json(value);
}

JsonValue::JsonValue(JsonValue&& other) noexcept = default;
JsonValue::~JsonValue() = default;

JsonValue JsonValue::Object(std::initializer_list<std::pair<const char*, JsonValue>> members) {
  JsonValue object;
  *object.value_ = Json::object();
  for (const auto& [key, value] : members) object.Set(key, value);
  return object;
}

JsonValue JsonValue::Array(std::initializer_list<JsonValue> elements) {
  JsonValue array;
  *array.value_ = Json::array();
  for (const JsonValue& element : elements) array.Append(element);
  return array;
}

void JsonValue::Set(const std::string& key, const JsonValue& value) { (*value_)[key] = *value.value_; }

void JsonValue::Append(const JsonValue& element) { value_->push_back(*element.value_); }

std::string JsonValue::Text() const {
  return value_->dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace kiln
