#include "jobs/kit/option_keys.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <optional>

#include "formats/document/json_values.h"

namespace kiln {
namespace {

std::string NumberText(double number) {
  return number == std::floor(number) ? fmt::format("{:.0f}", number) : fmt::format("{}", number);
}

// Each getter reports a value of the wrong type.
std::optional<std::string> ReadTyped(const OptionField& option, const JsonNode& node) {
  if (option.is_switch()) return node.Bool(false) ? "true" : "false";
  const v1::Option::Type type = option.about().type();
  const bool is_numeric = (type == v1::Option::TYPE_INTEGER || type == v1::Option::TYPE_NUMBER) &&
                          option.about().pattern().empty();
  if (is_numeric && option.is_pair() && !node.IsText()) {
    std::array<double, 2> pair = {NAN, NAN};
    node.ReadNumbers(pair);
    if (std::isnan(pair[0] + pair[1])) return std::nullopt;
    return NumberText(pair[0]) + option.about().separator() + NumberText(pair[1]);
  }
  // Text such as "quality": 444 may lack its quotes, and numbers with a separator need them.
  if (node.IsNumber() || (is_numeric && option.about().separator().empty())) {
    const double number = node.Number(NAN);
    return std::isnan(number) ? std::nullopt : std::optional(NumberText(number));
  }
  const std::string_view text = ReadPath(node, /*fallback=*/{});
  return text.data() == nullptr ? std::nullopt : std::optional<std::string>(text);
}

}  // namespace

std::vector<TypedValue> ReadTypedValues(const OptionField& option, const JsonNode& node) {
  if (!node) return {};
  std::vector<TypedValue> values;
  for (const JsonNode& item : option.about().repeated() ? OneOrMany(node) : std::vector{node}) {
    if (auto text = ReadTyped(option, item.Required())) values.push_back({*std::move(text), item});
  }
  return values;
}

}  // namespace kiln
