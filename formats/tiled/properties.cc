#include "formats/tiled/properties.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "formats/document/json.h"
#include "formats/document/json_writer.h"
#include "formats/tiled/limits.h"

namespace kiln::tiled {
namespace {

// A new property in Tiled is a string, and there are no lists, so text that is JSON counts as what it spells.
// These keys always hold names, though, and a name may look like a number.
constexpr std::array<std::string_view, 7> kNameKeys = {"sprite", "clip",         "sheet", "title",
                                                       "folder", "sheet_folder", "wear"};

std::string JsonOfText(const std::string& name, const std::string& text) {
  const bool is_list = name == "wear" && text.starts_with('[');
  if (!is_list && std::ranges::count(kNameKeys, name) > 0) return JsonString(text);
  // Tiled writes a colour as #aarrggbb.
  if (text.starts_with('#')) return JsonString(text.size() == 9 ? '#' + text.substr(3) : text);
  Problems not_json;
  const auto document = JsonDocument::Parse(text, "", not_json);
  return document ? document->root().Dump() : JsonString(text);
}

}  // namespace

Properties Properties::With(const Element& owner, Problems& problems) const {
  Properties all = *this;
  for (const Element& property : owner.children) {
    if (property.name != "property") continue;
    const std::string name = property.Text("name");
    const std::string text = property.Has("value") ? property.Text("value") : property.text;
    const Place place{property.place.file,
                      fmt::format(R"({}, "{}")", property.place.where, Printable(name, 60))};
    if (std::ssize(all.values) >= kMaxProperties && !all.Has(name)) {
      problems.Error("too-large", place,
                     fmt::format("with those that it inherits, it has over {} properties", kMaxProperties));
      break;
    }
    if (property.Child("property") != nullptr) {
      all.Set(name, Properties().With(property, problems).Json(), place);
    } else if (!text.empty()) {
      all.values[name] = {JsonOfText(name, text), text, place};
    }
  }
  return all;
}

Properties Properties::With(const Properties& others) const {
  Properties all = others;
  all.values.insert(values.begin(), values.end());
  return all;
}

void Properties::SetText(const std::string& name, const std::string& text, const Place& place) {
  values[name] = {JsonString(text), text, place};
}

std::optional<double> Properties::TakeNumber(const std::string& name, Problems& problems) {
  const auto taken = values.extract(name);
  if (!taken) return std::nullopt;
  const Property& property = taken.mapped();
  if (double number = 0; absl::SimpleAtod(property.text, &number) && std::abs(number) < 1e15) return number;
  problems.Error("wrong-type", property.place,
                 "expected a number, but found " + Printable(property.json, 60));
  return std::nullopt;
}

std::string Properties::Json() const {
  std::string members;
  for (const auto& [name, property] : values)
    members += fmt::format("{}{}:{}", members.empty() ? "" : ",", JsonString(name), property.json);
  return '{' + members + '}';
}

}  // namespace kiln::tiled
