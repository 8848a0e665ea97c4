#pragma once

#include <memory>
#include <set>

#include "formats/picture/picture_cache.h"
#include "formats/trees.h"
#include "render/stage/character.h"

namespace kiln {

// One of Kiln's own, by name, or else a file of the input tree.
struct ModelChoice {
  std::string name;
  std::string path;
};

struct CharacterOrder {
  // Its path is that of a model, or of a table.
  ModelChoice who;
  // With the name "none", or neither, its hands are left as they are.
  ModelChoice weapon;
  // Whether the weapon replaces what the model holds, or is only for an empty hand.
  bool insists = false;
  // Patterns of nodes.
  std::vector<std::string> hide;
  // If set, those that match a node are removed from it.
  std::set<std::string>* unmatched = nullptr;
  // The actions that it will be asked for, beside idle. One that is not in kActionNames is a clip's name.
  std::vector<std::string> actions;
  // Replaces that of the first of them.
  std::optional<double> impact;
};

// Null if `problems` has an error afterwards.
std::shared_ptr<const Character> LoadCharacter(const CharacterOrder& order, const InputTree& inputs,
                                               PictureCache& pictures, Problems& problems);

}  // namespace kiln
