#include "formats/artpack/fields.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"

namespace kiln::art {
namespace {

using Type = DocumentValue::Type;

// Returns why a path does not stay inside the pack, or "" if it does.
std::string WhyNotInside(const std::string& path) {
  if (path.starts_with('/') || path.find(':') != std::string::npos) return "is absolute or has a colon";
  if (path.find('\\') != std::string::npos) return "has a backslash";
  return IsTreePath(path) ? "" : R"(is empty, or has a part that is empty, "." or "..")";
}

// Describes the interval, in words that follow "a number" in a message.
std::string DescribeInterval(const Interval& interval) {
  if (interval.min == -FLT_MAX) return "within 3e38 of 0";
  return fmt::format("{} {} {}", interval.excludes_min ? "above" : "from", interval.min,
                     interval.max == FLT_MAX ? "and under 3e38" : fmt::format("up to {}", interval.max));
}

}  // namespace

bool Interval::Contains(const DocumentValue& value) const {
  return value.IsNumber() && value.number >= min && value.number <= max &&
         (!excludes_min || static_cast<float>(value.number) > min);
}

std::string Trimmed(std::string_view text) {
  return std::string(absl::StripAsciiWhitespace({text.data(), text.size()}));
}

Place Fields::PlaceOf(const DocumentValue& value) const {
  return {node_.place().file, fmt::format("line {}", value.line)};
}

void Fields::Refuse(ProblemCode code, const DocumentValue& value, const std::string& reason) const {
  RefusePack(code, PlaceOf(value), reason, *problems_);
}

void Fields::RefuseValue(ProblemCode code, std::string_view key, const DocumentValue& value,
                         std::string_view wanted) const {
  Refuse(code, value, fmt::format("{} is {}; make it {}", key, value.Describe(), wanted));
}

void Fields::Advise(ProblemCode code, const DocumentValue& value, const std::string& advice) const {
  problems_->Warning(code, PlaceOf(value), advice);
}

void Fields::Forbid(std::string_view key, std::string_view reason) const {
  // Has does not note the key, so it is never suggested for a misspelt one.
  if (node_.Has(key)) Refuse("pack-value", *Find(key), fmt::format("{}; remove {}", reason, key));
}

const DocumentValue* Fields::Find(std::string_view key) const { return node_[key].value(); }

const DocumentValue* Fields::Require(ProblemCode code, std::string_view key, std::string_view example) const {
  node_[key].Trace({"required"});
  const DocumentValue* value = Find(key);
  if (value == nullptr)
    Refuse(code, table(), fmt::format("this table has no {0}; add {0} = {1}", key, example));
  return value;
}

const DocumentValue* Fields::Checked(std::string_view key, const auto& is_right,
                                     std::string_view wanted) const {
  const DocumentValue* value = Find(key);
  if (value == nullptr || is_right(*value)) return value;
  RefuseValue("pack-value", key, *value, wanted);
  return nullptr;
}

const DocumentValue* Fields::Typed(std::string_view key, Type type, std::string_view wanted) const {
  if (type == Type::kText) node_[key].Trace({"string"});
  if (type == Type::kBool) node_[key].Trace({"boolean"});
  if (type == Type::kArray) node_[key].Trace({"array", 0});
  const auto has_type = [&](const DocumentValue& each) { return each.type == type; };
  return Checked(key, has_type, wanted);
}

std::string Fields::Text(std::string_view key) const {
  const DocumentValue* value = Typed(key, Type::kText, "text in quotes");
  return value != nullptr ? Trimmed(value->text) : "";
}

bool Fields::Flag(std::string_view key) const {
  const DocumentValue* value = Typed(key, Type::kBool, "true or false, with no quotes");
  return value != nullptr && value->number != 0;
}

std::string Fields::Choice(std::string_view key, const std::vector<std::string>& names) const {
  for (const std::string_view name : names) node_[key].Trace({.kind = "choice", .value = name});
  const auto is_listed = [&](const DocumentValue& each) { return std::ranges::count(names, each.text) > 0; };
  const DocumentValue* value = Checked(key, is_listed, fmt::format("one of {}, in quotes", JoinNames(names)));
  return value != nullptr ? std::string(value->text) : "";
}

std::optional<float> Fields::Number(std::string_view key, const Interval& interval) const {
  node_[key].Trace({"number", interval.min, interval.max});
  const auto is_within = [&](const DocumentValue& each) { return interval.Contains(each); };
  const DocumentValue* value = Checked(key, is_within, "a number " + DescribeInterval(interval));
  return value != nullptr ? std::optional<float>(value->number) : std::nullopt;
}

std::vector<float> Fields::Numbers(std::string_view key, size_t count, const Interval& interval) const {
  node_[key].Trace({"array", static_cast<double>(count), static_cast<double>(count)});
  node_[key].Trace({"each-number", interval.min, interval.max});
  const DocumentValue* value = Find(key);
  if (value == nullptr) return {};
  std::vector<float> numbers;
  for (const DocumentValue& member : OneOrMany(key)) {
    if (interval.Contains(member)) numbers.push_back(static_cast<float>(member.number));
  }
  if (numbers.size() == count && value->members.size() == count) return numbers;
  RefuseValue("pack-value", key, *value,
              fmt::format("a list of {} numbers, each {}", count, DescribeInterval(interval)));
  return {};
}

std::optional<int> Fields::Count(std::string_view key, int least) const {
  node_[key].Trace({"integer", static_cast<double>(least)});
  const auto is_count = [&](const DocumentValue& each) {
    return each.type == Type::kWhole && each.number >= least && each.number <= UINT32_MAX;
  };
  const DocumentValue* value = Checked(key, is_count, fmt::format("a whole number from {}", least));
  return value != nullptr ? std::optional<int>(std::min(value->number, 1e9)) : std::nullopt;
}

NamedFile Fields::File(std::string_view key) const {
  const DocumentValue* value = Typed(key, Type::kText, "a path in quotes");
  if (value == nullptr) return {};
  const std::string path = Trimmed(value->text);
  const std::string fault = WhyNotInside(path);
  if (fault.empty()) return {path, PlaceOf(*value)};
  Refuse("pack-path", *value,
         fmt::format("{} {}; write it from the pack's folder, with / between its parts", value->Describe(),
                     fault));
  return {};
}

std::span<const DocumentValue> Fields::OneOrMany(std::string_view key) const {
  node_[key].Trace({"one-or-many"});
  const DocumentValue* value = Find(key);
  if (value == nullptr) return {};
  return value->type == Type::kArray ? value->members : std::span(value, 1);
}

std::optional<Fields> Fields::Table(std::string_view key) const {
  if (Typed(key, Type::kObject, fmt::format("a table, headed [{}]", key)) == nullptr) return std::nullopt;
  return Fields(node_[key], *problems_);
}

std::vector<Fields> Fields::Tables(std::string_view key) const {
  const std::string wanted = "a list of tables, each headed in double brackets";
  std::vector<Fields> tables;
  if (Typed(key, Type::kArray, wanted) == nullptr) return tables;
  for (const JsonNode& element : node_[key].Elements()) {
    const DocumentValue& member = *element.value();
    if (member.type == Type::kObject) {
      tables.emplace_back(element, *problems_);
    } else {
      Refuse("pack-value", member, fmt::format("{} holds {}; make it {}", key, member.Describe(), wanted));
    }
  }
  return tables;
}

}  // namespace kiln::art
