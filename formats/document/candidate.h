#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/json.h"

namespace kiln {

// A file that may be of some format.
struct Candidate {
  bool HasKey(std::string_view key) const { return std::find(keys.begin(), keys.end(), key) != keys.end(); }
  // Whether `list` is an array that starts with an object that has `key`.
  bool ListsObjectsWith(std::string_view list, std::string_view key) const {
    return HasKey(list) && (*root)[list].At(0)[key];
  }

  std::string path;
  // These two are set if it is a JSON object.
  std::vector<std::string_view> keys;
  std::optional<JsonNode> root;
};

}  // namespace kiln
