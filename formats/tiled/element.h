// Tiled saves maps, tilesets and templates as XML or as JSON. Both are parsed into this one tree, which has
// XML's names, so that there is one reader of each.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/problems.h"

namespace kiln::tiled {

struct Element {
  bool Has(const std::string& key) const { return attributes.contains(key); }
  // Returns "" if there is no such attribute.
  std::string Text(const std::string& key) const { return Has(key) ? attributes.at(key) : ""; }
  // These return the fallback if there is no such attribute, and also after reporting a wrong one.
  double Number(const std::string& key, double fallback, Problems& problems) const;
  int64_t Integer(const std::string& key, int64_t fallback, int64_t min, int64_t max,
                  Problems& problems) const;
  // This is the same, but reports a missing attribute too, and falls back on `min`.
  int RequiredInteger(const std::string& key, int min, int max, Problems& problems) const;

  // Returns the first child of this name, or null.
  const Element* Child(std::string_view child_name) const;

  std::string name;
  std::map<std::string, std::string> attributes;
  // The cells of a layer or a chunk are here, as base64 or as numbers with commas between them.
  std::string text;
  // Each "property" is a child of its owner, with no "properties" between them.
  std::vector<Element> children;
  Place place;
};

// Parses a file of either form, whose root must be a `root_name`: "map", "tileset" or "template". Returns
// nothing after reporting an error. `bytes` is not trusted.
std::optional<Element> ParseElements(std::string_view bytes, const std::string& file,
                                     const std::string& root_name, Problems& problems);

}  // namespace kiln::tiled
