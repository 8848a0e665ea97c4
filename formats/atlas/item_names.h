// Takes apart the names that Aseprite's JSON gives its frames, which its dialog calls "Item Filename".
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/aseprite/document.h"

namespace kiln::atlas {

struct ItemName {
  static constexpr int kNoTag = -1;

  std::string layer;
  // An index into the file's tags.
  int tag = kNoTag;
  std::optional<int> number;
  // Whether the number has leading zeros.
  bool is_padded = false;
  // The words that are left, such as the file's title, joined by underscores.
  std::string rest;
};

// Reads "{title} ({layer}) #{tag} {frame}.{extension}", in which the three in the middle may be missing.
ItemName ParseDefaultName(std::string_view name, std::span<const aseprite::Tag> tags);

// Finds one of the layers, one of the tags and a number, in a name of any format.
ItemName ParseCustomName(std::string name, std::span<const std::string> tags,
                         std::span<const std::string> layers);

}  // namespace kiln::atlas
