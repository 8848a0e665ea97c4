#pragma once

#include <memory>
#include <set>

#include "formats/picture/picture_cache.h"
#include "formats/trees.h"
#include "render/toon/character.h"

namespace kiln {

// Names one of Kiln's built-in models, or else gives the path of a file in the input tree.
struct ModelChoice {
  std::string name;
  std::string path;
};

struct CharacterRequest {
  // The path may lead to a model or to a character table.
  ModelChoice who;
  // With the name "none", or with neither a name nor a path, the character is given no weapon.
  ModelChoice weapon;
  // If true, the weapon replaces what the model holds. Otherwise it goes only into an empty hand.
  bool replaces_held_item = false;
  // Nodes whose names match these patterns are hidden.
  std::vector<std::string> hide;
  // If not null, each pattern that matches a node is removed from this set.
  std::set<std::string>* unmatched = nullptr;
  // The actions to load, beside idle. One that is not in kActionNames is taken as a clip's name.
  std::vector<std::string> actions;
  // Overrides the time at which the first action strikes.
  std::optional<double> impact;
  // If set, a model whose table gives no height stays as `kiln bake` would draw it, unless that is absurd.
  bool keeps_size = false;
};

// Returns null if `problems` has an error afterwards.
std::shared_ptr<const Character> LoadCharacter(const CharacterRequest& request, const InputTree& inputs,
                                               PictureCache& pictures, Problems& problems);

}  // namespace kiln
