#include "formats/document/json.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <ranges>

#include "base/text.h"
#include "formats/document/json_writer.h"
#include "formats/document/tree_builder.h"

namespace kiln {
namespace {

using ValueType = DocumentValue::Type;

std::string DumpValue(const DocumentValue& value) {
  if (value.type == ValueType::kText) return JsonString(value.text);
  if (value.type == ValueType::kBool) return value.number != 0 ? "true" : "false";
  if (value.type == ValueType::kFraction) return JsonFraction(value.number);
  if (value.type == ValueType::kWhole)
    return value.text.empty() ? fmt::format("{:.0f}", value.number) : std::string(value.text);
  const bool is_object = value.type == ValueType::kObject;
  if (!is_object && value.type != ValueType::kArray) return "null";
  std::string members;
  for (const DocumentValue& slot : value.members) {
    const DocumentValue& member = is_object ? value.members[slot.by_key] : slot;
    if (!members.empty()) members += ',';
    if (is_object) members += JsonString(member.key) + ':';
    members += DumpValue(member);
  }
  return is_object ? '{' + members + '}' : '[' + members + ']';
}

}  // namespace

JsonDocument::JsonDocument(std::shared_ptr<const DocumentTree> tree, std::string file, Problems& problems,
                           bool is_toml)
    : tree_(std::move(tree)),
      file_(std::move(file)),
      problems_(problems),
      is_toml_(is_toml),
      was_read_(tree_->value_count) {}

std::unique_ptr<JsonDocument> JsonDocument::Of(std::shared_ptr<const DocumentTree> tree,
                                               const std::string& file, Problems& problems, bool is_toml) {
  return std::unique_ptr<JsonDocument>(tree ? new JsonDocument(std::move(tree), file, problems, is_toml)
                                            : nullptr);
}

std::unique_ptr<JsonDocument> JsonDocument::ReportingTo(Problems& problems) const {
  return Of(tree_, file_, problems, is_toml_);
}

JsonNode JsonDocument::root() const { return {this, &tree_->root, "", 1}; }

int JsonDocument::LineOf(std::string_view pointer) const {
  const DocumentValue* value = &tree_->root;
  for (const auto step : std::views::split(pointer, '/') | std::views::drop(1)) {
    const std::string key =
        absl::StrReplaceAll(std::string(step.begin(), step.end()), {{"~1", "/"}, {"~0", "~"}});
    size_t index = SIZE_MAX;
    if (value->type == ValueType::kArray) std::from_chars(key.data(), key.data() + key.size(), index);
    const DocumentValue* child = index < value->members.size() ? &value->members[index] : value->Find(key);
    if (child == nullptr) break;
    value = child;
  }
  return value->line;
}

JsonNode::JsonNode(const JsonDocument* document, const DocumentValue* value, std::string pointer,
                   int parent_line)
    : document_(document),
      value_(value),
      pointer_(std::move(pointer)),
      line_(value != nullptr ? value->line : parent_line) {}

bool JsonNode::Expect(bool right_type, std::string_view wanted) const {
  if (*this && !right_type) {
    const std::string found = value_->type == ValueType::kArray    ? fmt::format("an array of {}", Count())
                              : value_->type == ValueType::kObject ? "an object"
                              : value_->type == ValueType::kTime   ? value_->Describe()
                                                                   : Dump();
    Error("wrong-type", fmt::format("expected {}, but found {}", wanted, Printable(found, 60)));
  }
  return *this && right_type;
}

bool JsonNode::ExpectObject() const {
  Trace({"object"});
  return Expect(IsObject(), "an object");
}

const DocumentValue* JsonNode::Ask(std::string_view key) const {
  // Absent keys serve only as suggestions, so a reader that asks in a long loop need not fill the memory.
  constexpr size_t kMostAbsentBytes = 4096;
  const DocumentValue* member = value_->Find(key);
  if (member != nullptr) {
    document_->was_read_[member->id] = true;
  } else if (std::string& absent = document_->absent_keys_[value_]; absent.size() < kMostAbsentBytes) {
    absent.append(key).push_back('\n');
  }
  return member;
}

JsonNode JsonNode::operator[](std::string_view key) const {
  JsonNode member(document_, ExpectObject() ? Ask(key) : nullptr, ChildPointer(pointer_, key), line_);
  member.Trace({"key"});
  return member;
}

bool JsonNode::Has(std::string_view key) const {
  const DocumentValue* member = *this ? value_->Find(key) : nullptr;
  return member != nullptr && member->type != ValueType::kNull;
}

std::vector<std::string_view> JsonNode::Keys() const {
  std::vector<std::string_view> keys;
  if (!ExpectObject()) return keys;
  for (const DocumentValue& member : value_->members) keys.push_back(member.key);
  return keys;
}

std::vector<JsonNode> JsonNode::Members() const {
  Trace({"map"});
  std::vector<JsonNode> members;
  if (!ExpectObject()) return members;
  for (const DocumentValue& member : value_->members)
    members.push_back({document_, &member, ChildPointer(pointer_, member.key), line_});
  return members;
}

size_t JsonNode::Count() const {
  Trace({"array"});
  return Expect(IsArray(), "an array") ? value_->members.size() : 0;
}

JsonNode JsonNode::At(size_t index) const {
  return {document_, index < Count() ? &value_->members[index] : nullptr,
          pointer_ + '/' + std::to_string(index), line_};
}

std::vector<JsonNode> JsonNode::Elements() const {
  std::vector<JsonNode> elements;
  for (size_t i = 0, count = Count(); i < count; ++i) elements.push_back(At(i));
  return elements;
}

bool JsonNode::Is(ValueType type, std::string_view schema_type) const {
  Trace({.kind = "tested", .value = schema_type});
  return value_ != nullptr && value_->type == type;
}

bool JsonNode::IsObject() const { return Is(ValueType::kObject, "object"); }
bool JsonNode::IsArray() const { return Is(ValueType::kArray, "array"); }
bool JsonNode::IsBool() const { return Is(ValueType::kBool, "boolean"); }
bool JsonNode::IsNumber() const {
  return Is(ValueType::kWhole, "number") || Is(ValueType::kFraction, "number");
}
bool JsonNode::IsText() const { return Is(ValueType::kText, "string"); }

const JsonNode& JsonNode::Required() const {
  Trace({"required"});
  if (!*this) Error("missing-value", "a value is required here");
  return *this;
}

bool JsonNode::Bool(bool fallback) const {
  Trace({.kind = "boolean", .value = fallback});
  return Expect(IsBool(), "true or false") ? value_->number != 0 : fallback;
}

std::string_view JsonNode::Text(std::string_view fallback) const {
  Trace({.kind = "string", .value = fallback});
  return Expect(IsText(), "a string") ? value_->text : fallback;
}

double JsonNode::Number(double fallback) const {
  Trace({.kind = "number", .value = fallback});
  if (!Expect(IsNumber(), "a number")) return fallback;
  if (std::abs(value_->number) <= std::numeric_limits<float>::max()) return value_->number;
  Error("out-of-range", fmt::format("{} is too large a number", value_->number));
  return fallback;
}

double JsonNode::Number(double fallback, double min, double max) const {
  Trace({"number", min, max, fallback});
  if (!Expect(IsNumber(), "a number")) return fallback;
  if (value_->number >= min && value_->number <= max) return value_->number;
  Error("out-of-range", fmt::format("{} must be from {} to {}", Dump(), min, max));
  return fallback;
}

std::optional<int64_t> JsonNode::Integer(int64_t min, int64_t max) const {
  const ValueRule rule{"integer", static_cast<double>(min), static_cast<double>(max)};
  Trace(rule);
  if (!Expect(IsNumber() && value_->number == std::floor(value_->number), "a whole number"))
    return std::nullopt;
  if (value_->number >= rule.min && value_->number <= rule.max) return static_cast<int64_t>(value_->number);
  Error("out-of-range", fmt::format("{} must be from {} to {}", Dump(), min, max));
  return std::nullopt;
}

int JsonNode::Integer(int fallback, int min, int max) const {
  Trace({.kind = "integer", .value = static_cast<double>(fallback)});
  return static_cast<int>(Integer(min, max).value_or(fallback));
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
  Trace({"array", static_cast<double>(out.size()), static_cast<double>(out.size())});
  if (!*this || !Expect(IsArray() && Count() == out.size(), fmt::format("{} numbers", out.size()))) return;
  for (size_t i = 0; i < out.size(); ++i) out[i] = At(i).Required().Number(out[i]);
}

void JsonNode::AllowKey(std::string_view key) const {
  if (IsObject()) Ask(key);
}

std::vector<std::string_view> JsonNode::AskedKeys() const {
  std::vector<std::string_view> keys;
  for (const auto key : std::views::split(document_->absent_keys_[value_], '\n')) {
    if (!key.empty()) keys.emplace_back(key.begin(), key.end());
  }
  for (const DocumentValue& member : value_->members) {
    if (document_->was_read_[member.id]) keys.push_back(member.key);
  }
  return keys;
}

bool JsonNode::WasAskedFor(std::string_view key) const {
  return IsObject() && std::ranges::count(AskedKeys(), key) > 0;
}

void JsonNode::WarnOfUnreadKeys() const {
  Trace({"closed"});
  if (!ExpectObject()) return;
  std::vector<std::string_view> known;
  for (const DocumentValue& member : value_->members) {
    if (document_->was_read_[member.id] || (pointer_.empty() && member.key == "$schema")) continue;
    if (known.empty()) known = AskedKeys();
    JsonNode(document_, &member, ChildPointer(pointer_, member.key), line_)
        .Warning("unknown-key", fmt::format(R"(the key "{}" is unknown and was ignored; the nearest is "{}")",
                                            Printable(member.key, 60), NearestName(member.key, known)));
  }
  // The notes are kept after a warning, so that reading the object again gives the same one.
  if (known.empty()) document_->absent_keys_.erase(value_);
}

std::string JsonNode::Dump() const { return *this ? DumpValue(*value_) : "null"; }

Place JsonNode::place() const {
  return {document_->file_, document_->is_toml_ ? fmt::format("line {}", line_) : pointer_};
}

void JsonNode::Error(ProblemCode code, const std::string& message) const {
  document_->problems_.Error(code, place(), message);
}

void JsonNode::Warning(ProblemCode code, const std::string& message) const {
  document_->problems_.Warning(code, place(), message);
}

}  // namespace kiln
