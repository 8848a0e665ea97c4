#include "jobs/media/pack/fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>

#include "base/text.h"
#include "base/tree_path.h"

namespace kiln::art {
namespace {

using Type = TomlValue::Type;

// Empty if nothing is.
std::string WhyNotInside(const std::string& path) {
  if (path.starts_with('/') || path.find(':') != std::string::npos) return "is absolute or has a colon";
  if (path.find('\\') != std::string::npos) return "has a backslash";
  return IsTreePath(path) ? "" : R"(is empty, or has a part that is empty, "." or "..")";
}

}  // namespace

std::string Trimmed(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n\v\f";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(kSpaces) + 1));
}

Place Fields::PlaceOf(const TomlValue& value) const { return {*file_, fmt::format("line {}", value.line)}; }

void Fields::Refuse(const std::string& code, const TomlValue& value, const std::string& reason) const {
  RefusePack(code, PlaceOf(value), reason, *problems_);
}

void Fields::Advise(const std::string& code, const TomlValue& value, const std::string& advice) const {
  problems_->Warning(code, PlaceOf(value), advice);
}

void Fields::ExpectKeys(const std::vector<std::string_view>& known) const {
  for (const TomlValue& member : table_->members) {
    if (std::find(known.begin(), known.end(), member.key) != known.end()) continue;
    Advise("unknown-key", member,
           fmt::format(R"(the key "{}" is unknown and was ignored; the nearest is "{}")",
                       Printable(member.key, 60), NearestName(member.key.substr(0, 60), known)));
  }
}

const TomlValue* Fields::Require(const std::string& code, std::string_view key,
                                 std::string_view example) const {
  const TomlValue* value = table_->Find(key);
  if (value == nullptr)
    Refuse(code, *table_, fmt::format("this table has no {0}; add {0} = {1}", key, example));
  return value;
}

const TomlValue* Fields::Typed(std::string_view key, Type type, std::string_view wanted) const {
  const TomlValue* value = table_->Find(key);
  if (value == nullptr || value->type == type) return value;
  Refuse("pack-value", *value, fmt::format("{} is {}; make it {}", key, value->Describe(), wanted));
  return nullptr;
}

std::string Fields::Text(std::string_view key) const {
  const TomlValue* value = Typed(key, Type::kText, "text in quotes");
  return value != nullptr ? Trimmed(value->text) : "";
}

bool Fields::Flag(std::string_view key) const {
  const TomlValue* value = Typed(key, Type::kBool, "true or false, with no quotes");
  return value != nullptr && value->number != 0;
}

std::optional<float> Fields::Amount(std::string_view key, bool allows_zero) const {
  const TomlValue* value = table_->Find(key);
  if (value == nullptr) return std::nullopt;
  if (value->IsNumber() && value->number >= 0 && value->number <= FLT_MAX) {
    if (const auto amount = static_cast<float>(value->number); amount > 0 || allows_zero) return amount;
  }
  Refuse("pack-value", *value,
         fmt::format("{} is {}; make it a number {}{}", key, value->Describe(),
                     allows_zero ? "from 0" : "above 0", value->number > FLT_MAX ? " and under 3e38" : ""));
  return std::nullopt;
}

std::optional<int> Fields::Count(std::string_view key, int least) const {
  const TomlValue* value = table_->Find(key);
  if (value == nullptr) return std::nullopt;
  if (value->type == Type::kWhole && value->number >= least && value->number <= UINT32_MAX) {
    return static_cast<int>(std::min(value->number, 1e9));
  }
  Refuse("pack-value", *value,
         fmt::format("{} is {}; make it a whole number from {}", key, value->Describe(), least));
  return std::nullopt;
}

NamedFile Fields::File(std::string_view key) const {
  const TomlValue* value = Typed(key, Type::kText, "a path in quotes");
  if (value == nullptr) return {};
  const std::string path = Trimmed(value->text);
  const std::string fault = WhyNotInside(path);
  if (fault.empty()) return {path, PlaceOf(*value)};
  Refuse("pack-path", *value,
         fmt::format("{} {}; write it from the pack's folder, with / between its parts", value->Describe(),
                     fault));
  return {};
}

std::span<const TomlValue> Fields::OneOrMany(std::string_view key) const {
  const TomlValue* value = table_->Find(key);
  if (value == nullptr) return {};
  return value->type == Type::kArray ? std::span(value->members) : std::span(value, 1);
}

std::vector<Fields> Fields::Tables(std::string_view key) const {
  const std::string wanted = "a list of tables, each headed in double brackets";
  std::vector<Fields> tables;
  if (Typed(key, Type::kArray, wanted) == nullptr) return tables;
  for (const TomlValue& member : OneOrMany(key)) {
    member.type == Type::kTable
        ? tables.push_back(Within(member))
        : Refuse("pack-value", member,
                 fmt::format("{} holds {}; make it {}", key, member.Describe(), wanted));
  }
  return tables;
}

}  // namespace kiln::art
