#include "formats/document/json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "formats/document/json_parser.h"

namespace kiln {

JsonDocument::JsonDocument(std::string file, Problems& problems)
    : file_(std::move(file)), problems_(problems), value_(std::make_shared<nlohmann::json>()) {}

JsonDocument::~JsonDocument() = default;

std::unique_ptr<JsonDocument> JsonDocument::Parse(std::string_view bytes, const std::string& file,
                                                  Problems& problems, Duplicates duplicates) {
  std::unique_ptr<JsonDocument> document(new JsonDocument(file, problems));
  return ParseLenientJson(bytes, file, duplicates, problems, *document->value_) ? std::move(document)
                                                                                : nullptr;
}

std::unique_ptr<JsonDocument> JsonDocument::ParseStrictly(std::string_view bytes, const std::string& file,
                                                          Problems& problems) {
  std::unique_ptr<JsonDocument> document(new JsonDocument(file, problems));
  return ParseStrictJson(bytes, file, problems, *document->value_) ? std::move(document) : nullptr;
}

std::unique_ptr<JsonDocument> JsonDocument::ReportingTo(Problems& problems) const {
  std::unique_ptr<JsonDocument> document(new JsonDocument(file_, problems));
  document->value_ = value_;
  return document;
}

JsonNode::JsonNode(const JsonDocument* document, const nlohmann::json* value, std::string pointer)
    : document_(document),
      value_(value == nullptr || value->is_null() ? nullptr : value),
      pointer_(std::move(pointer)) {}

bool JsonNode::Expect(bool right_type, std::string_view wanted) const {
  if (value_ != nullptr && !right_type) {
    std::string found = value_->is_array() ? fmt::format("an array of {}", value_->size()) : "an object";
    if (value_->is_primitive()) found = value_->dump();
    Error("wrong-type", fmt::format("expected {}, but found {}", wanted, Printable(found, 60)));
  }
  return value_ != nullptr && right_type;
}

JsonNode JsonNode::operator[](std::string_view key) const {
  const nlohmann::json* child = nullptr;
  if (Expect(*this && value_->is_object(), "an object")) {
    if (const auto found = value_->find(key); found != value_->end()) child = &*found;
  }
  return {document_, child, ChildPointer(pointer_, key)};
}

JsonNode JsonNode::At(size_t index) const {
  return {document_, index < Count() ? &(*value_)[index] : nullptr, pointer_ + '/' + std::to_string(index)};
}

size_t JsonNode::Count() const {
  return Expect(*this && value_->is_array(), "an array") ? value_->size() : 0;
}

std::vector<JsonNode> JsonNode::Elements() const {
  std::vector<JsonNode> elements;
  for (size_t i = 0, count = Count(); i < count; ++i) elements.push_back(At(i));
  return elements;
}

std::vector<std::string_view> JsonNode::Keys() const {
  std::vector<std::string_view> keys;
  if (!Expect(*this && value_->is_object(), "an object")) return keys;
  for (const auto& [key, value] : value_->get_ref<const nlohmann::json::object_t&>()) keys.push_back(key);
  return keys;
}

bool JsonNode::IsObject() const { return *this && value_->is_object(); }

bool JsonNode::IsArray() const { return *this && value_->is_array(); }
bool JsonNode::IsBool() const { return *this && value_->is_boolean(); }
bool JsonNode::IsNumber() const { return *this && value_->is_number(); }
bool JsonNode::IsText() const { return *this && value_->is_string(); }

const JsonNode& JsonNode::Required() const {
  if (!*this) Error("missing-value", "a value is required here");
  return *this;
}

bool JsonNode::Bool(bool fallback) const {
  return Expect(*this && value_->is_boolean(), "true or false") ? value_->get<bool>() : fallback;
}

std::string_view JsonNode::Text(std::string_view fallback) const {
  if (!Expect(*this && value_->is_string(), "a string")) return fallback;
  return value_->get_ref<const std::string&>();
}

double JsonNode::Number(double fallback) const {
  if (!Expect(*this && value_->is_number(), "a number")) return fallback;
  const auto number = value_->get<double>();
  if (std::abs(number) <= std::numeric_limits<float>::max()) return number;
  Error("out-of-range", fmt::format("{} is too large a number", number));
  return fallback;
}

double JsonNode::Number(double fallback, double min, double max) const {
  if (!Expect(*this && value_->is_number(), "a number")) return fallback;
  if (const auto number = value_->get<double>(); number >= min && number <= max) return number;
  Error("out-of-range", fmt::format("{} must be from {} to {}", value_->dump(), min, max));
  return fallback;
}

std::optional<int64_t> JsonNode::Integer(int64_t min, int64_t max) const {
  const bool is_number = *this && value_->is_number();
  const double number = is_number ? value_->get<double>() : 0;
  if (!Expect(is_number && number == std::floor(number), "a whole number")) return std::nullopt;
  if (number >= static_cast<double>(min) && number <= static_cast<double>(max)) {
    return static_cast<int64_t>(number);
  }
  Error("out-of-range", fmt::format("{} must be from {} to {}", value_->dump(), min, max));
  return std::nullopt;
}

std::optional<int> JsonNode::IndexInto(const JsonNode& array) const {
  const std::optional<int64_t> index = Integer(0, std::numeric_limits<int>::max());
  if (!index) return std::nullopt;
  if (array.At(*index)) return static_cast<int>(*index);
  Error("bad-index",
        fmt::format("there is no {}/{}: the file has {}", array.pointer_, *index, array.Count()));
  return std::nullopt;
}

void JsonNode::ReadNumbers(std::span<double> out) const {
  if (!*this) return;
  if (!Expect(value_->is_array() && value_->size() == out.size(), fmt::format("{} numbers", out.size()))) {
    return;
  }
  for (size_t i = 0; i < out.size(); ++i) out[i] = At(i).Required().Number(out[i]);
}

void JsonNode::ExpectKeys(const std::vector<std::string_view>& known) const {
  for (const std::string_view key : Keys()) {
    if (std::find(known.begin(), known.end(), key) != known.end()) continue;
    (*this)[key].Warning("unknown-key",
                         fmt::format("the key \"{}\" is unknown and was ignored; the nearest is \"{}\"",
                                     Printable(key, 60), NearestName(key, known)));
  }
}

std::string JsonNode::Dump() const { return *this ? value_->dump() : "null"; }

Place JsonNode::place() const { return {document_->file_, pointer_}; }

void JsonNode::Error(const std::string& code, const std::string& message) const {
  document_->problems_.Error(code, place(), message);
}

void JsonNode::Warning(const std::string& code, const std::string& message) const {
  document_->problems_.Warning(code, place(), message);
}

}  // namespace kiln
