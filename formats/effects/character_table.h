// A character table is a JSON file that says how to use a model as a character. See docs/characters.md.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/problems.h"

namespace kiln {

inline constexpr std::array kOwnCharacters = {"fighter", "creature"};

// Whatever a table leaves out is guessed from the model.
struct CharacterTable {
  struct Entry {
    std::string clip;
    std::optional<double> impact;
    Place place;
  };

  // The model's path, from the table's folder.
  std::string model;
  std::optional<double> height;
  std::string hand;
  // The node that has each of these roles.
  std::map<std::string, std::string> bones;
  std::vector<std::string> hide;
  std::map<std::string, Entry> actions;
};

std::optional<CharacterTable> ReadCharacterTable(std::string_view bytes, const std::string& file,
                                                 Problems& problems);

}  // namespace kiln
