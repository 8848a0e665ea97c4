#include "jobs/kit/option_values.h"

#include <fmt/core.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <cmath>

#include "base/parse_number.h"
#include "base/text.h"
#include "base/tree_path.h"

namespace kiln {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::TextFormat;

std::string MustBe(const std::string& wanted, std::string_view text) {
  return fmt::format("must be {}, not {}", wanted, Printable(text, 100));
}

std::string CheckChoice(std::string_view text, const v1::Option& rules) {
  const auto& choices = rules.choices();
  if (choices.empty() || std::ranges::find(choices, text) != choices.end()) return "";
  const std::vector<std::string> others(choices.begin(), choices.end() - 1);
  return MustBe(JoinNames(others) + " or " + *choices.rbegin(), text);
}

std::string CheckText(const std::string& text, const v1::Option& rules) {
  if (!IsUtf8(text)) return "is not UTF-8: " + Printable(text, 100);
  if (rules.role() == v1::Option::ROLE_NONE) return CheckChoice(text, rules);
  const bool is_usable = text.empty() ? rules.role() == v1::Option::ROLE_INPUT : IsTreePath(text);
  if (!is_usable) return fmt::format("has \"{}\", which is not a usable path", Printable(text));
  return rules.role() == v1::Option::ROLE_OUTPUT_FILE && !FolderOf(text).empty() ? "may have no folder" : "";
}

std::pair<double, double> RangeOf(const v1::Option& rules, const FieldDescriptor& field) {
  if (rules.has_min()) return {rules.min(), rules.max()};
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_INT32) return {INT32_MIN, INT32_MAX};
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_UINT32) return {0, UINT32_MAX};
  return {-INFINITY, INFINITY};
}

std::string CheckNumber(const std::string& text, const v1::Option& rules, const FieldDescriptor& field) {
  const double number = NumberOfWord(text).value_or(NAN);
  if (rules.has_above() && !(std::isfinite(number) && number > rules.above()))
    return MustBe(fmt::format("a number above {}", rules.above()), text);
  const auto [min, max] = RangeOf(rules, field);
  if (!(number >= min && number <= max)) return MustBe(fmt::format("from {} to {}", min, max), text);
  return CheckChoice(text, rules);
}

// Returns the number in the one spelling that choices have and that protobuf does not take for octal.
std::optional<std::string> NormalNumber(std::string_view text, const FieldDescriptor& field) {
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
    const std::optional<double> number = NumberOfWord(text);
    return number ? std::optional(fmt::format("{}", *number)) : std::nullopt;
  }
  const std::optional<int64_t> number = IntegerOfWord(text.substr(text.starts_with('+') ? 1 : 0));
  return number ? std::optional(std::to_string(*number)) : std::nullopt;
}

}  // namespace

std::string ChoiceOf(const google::protobuf::EnumValueDescriptor& value) {
  // The prefix is the enum's name, with an underscore after each word.
  const std::string& type = value.type()->name();
  const auto words = std::ranges::count_if(type, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
  std::string choice = AsciiLower(value.name().substr(type.size() + words));
  std::ranges::replace(choice, '_', '-');
  return choice;
}

std::string StoreScalar(std::string_view text, const v1::Option& rules, const FieldDescriptor& field,
                        google::protobuf::Message& holder) {
  std::string value = rules.choices().empty() ? std::string(text) : AsciiLower(text);
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
    // A path is checked later, once it has its place among the inputs.
    if (std::string fault = CheckText(value, rules); !fault.empty() && rules.role() == v1::Option::ROLE_NONE)
      return fault;
    field.is_repeated() ? holder.GetReflection()->AddString(&holder, &field, value)
                        : holder.GetReflection()->SetString(&holder, &field, value);
    return "";
  }
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_ENUM) {
    if (std::string fault = CheckChoice(value, rules); !fault.empty()) return fault;
    value = rules.enum_values()[static_cast<int>(std::ranges::find(rules.choices(), value) -
                                                 rules.choices().begin())];
  } else if (field.cpp_type() != FieldDescriptor::CPPTYPE_BOOL) {
    const std::optional<std::string> number = NormalNumber(text, field);
    if (!number)
      return MustBe(field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE ? "a number" : "a whole number",
                    text);
    if (std::string fault = CheckNumber(*number, rules, field); !fault.empty()) return fault;
    value = *number;
  }
  return TextFormat::ParseFieldValueFromString(value, &field, &holder) ? "" : "cannot be " + value;
}

std::string TextOf(const FieldDescriptor& field, const google::protobuf::Message& holder, int index) {
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
    const google::protobuf::Reflection& reflection = *holder.GetReflection();
    return index < 0 ? reflection.GetString(holder, &field)
                     : reflection.GetRepeatedString(holder, &field, index);
  }
  std::string text;
  TextFormat::PrintFieldValueToString(holder, &field, index, &text);
  return text;
}

std::string CheckScalar(const std::string& text, const v1::Option& rules, const FieldDescriptor& field) {
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING) return CheckText(text, rules);
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_BOOL) return "";
  if (field.cpp_type() != FieldDescriptor::CPPTYPE_ENUM) return CheckNumber(text, rules, field);
  return field.enum_type()->FindValueByName(text) != nullptr ? "" : "is not one that this Kiln knows";
}

}  // namespace kiln
