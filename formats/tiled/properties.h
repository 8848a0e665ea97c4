// Tiled's custom properties, as the keys of a scene.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "formats/tiled/element.h"

namespace kiln::tiled {

struct Property {
  std::string json;
  // The value as it was typed.
  std::string text;
  Place place;
};

class Properties {
 public:
  // Returns these with an element's own, which replace any of the same name.
  Properties With(const Element& owner, Problems& problems) const;
  Properties With(const Properties& others) const;

  bool Has(const std::string& name) const { return values.contains(name); }
  std::string Text(const std::string& name) const { return Has(name) ? values.at(name).text : ""; }
  // Sets a key that the map implies. `json` must be valid.
  void Set(const std::string& name, const std::string& json, const Place& place) {
    values[name] = {json, json, place};
  }
  void SetText(const std::string& name, const std::string& text, const Place& place);
  // Removes a property that the scene does not read, and returns its value. It reports one that is no number.
  std::optional<double> TakeNumber(const std::string& name, Problems& problems);

  // Returns them as a JSON object.
  std::string Json() const;

  std::map<std::string, Property> values;
};

}  // namespace kiln::tiled
