#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/json.h"

namespace kiln {

// A file whose format is being worked out.
struct Candidate {
  bool HasKey(std::string_view key) const { return std::ranges::count(keys, key) > 0; }
  // Returns whether `list` is an array that starts with an object that has `key`.
  bool ListsObjectsWith(std::string_view list, std::string_view key) const {
    return HasKey(list) && (*root)[list].At(0)[key];
  }

  std::string path;
  // `root` is set for any valid JSON. `keys` has the keys of a root that is an object, except "$schema".
  std::vector<std::string_view> keys;
  std::optional<JsonNode> root;
};

}  // namespace kiln
