// What each object of a glTF 2.0 file may hold, with the extensions that Khronos has ratified.
#pragma once

#include <cmath>
#include <string_view>
#include <vector>

#include "formats/document/json.h"

namespace kiln::check {

struct Property {
  enum class Type { kText, kBool, kNumber, kWhole, kIndex, kObject, kIndexMap };

  // Each returns a copy with one more rule.
  Property Required() const { return With(&Property::required, true); }
  Property Within(double low, double high = INFINITY) const {
    return With(&Property::min, low).With(&Property::max, high);
  }
  Property Above(double low) const { return With(&Property::min, low).With(&Property::excludes_min, true); }
  Property OneOf(const std::vector<std::string_view>& values) const {
    return With(&Property::choices, values);
  }
  Property Needs(std::string_view sibling) const { return With(&Property::needs, sibling); }
  // Makes it a list of that many elements. With 0, the list may have any length but must not be empty.
  Property List(size_t count = 0) const {
    return With(&Property::is_list, true).With(&Property::length, count);
  }
  // Makes it a list with no repeats.
  Property Set() const { return List().With(&Property::is_unique, true); }

  template <typename Value>
  Property With(Value Property::*member, const Value& value) const {
    Property copy = *this;
    copy.*member = value;
    return copy;
  }

  std::string_view name;
  Type type;
  // An object's kind, or the path from the root to the array that an index is into.
  std::string_view target;
  bool required = false;
  double min = -INFINITY;
  double max = INFINITY;
  bool excludes_min = false;
  // The values that glTF allows. Extensions may add others, so another is only a warning.
  std::vector<std::string_view> choices;
  std::string_view needs;
  bool is_list = false;
  size_t length = 0;
  bool is_unique = false;
};

// Returns a kind of object's properties, except `name`, `extensions` and `extras`. The root's kind is "glTF".
const std::vector<Property>& PropertiesOf(std::string_view kind);

// Warns of each key that glTF does not give to an object of this kind.
void WarnOfUnknownKeys(const JsonNode& object, std::string_view kind);

bool IsKnownExtension(std::string_view name);
// Returns the kind of the extension's object within one of the kind `owner`, or "" if it has no place there.
std::string_view KindOfExtension(std::string_view name, std::string_view owner);

}  // namespace kiln::check
