// What flags, manifests and the API share about a bake's settings.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/kit/options.h"
#include "kiln/v1/bake.pb.h"

namespace kiln::bake {

inline constexpr const char* kContactSheet = "contact_sheet.png";

// One sprite to bake.
struct SpriteRequest {
  std::string name;
  // A sprite has more than one model only if they are its variants.
  std::vector<std::string> models;
  v1::BakeSettings settings;
  // Patterns that were written for this sprite alone, and so must match in it.
  std::set<std::string> own_patterns;
};

// An option whose value conflicts with another setting.
struct Conflict {
  const OptionField* option;
  // What is wrong, worded to follow the option's name in a message.
  std::string complaint;
};

std::vector<Conflict> FindConflicts(const v1::BakeSettings& settings);

// Replaces each setting that `over` sets. Material overrides add up instead.
void Overlay(const v1::BakeSettings& over, v1::BakeSettings& settings);

// Spells out every default and all that one setting implies, so that equal bakes share cached results.
v1::BakeSettings Normalized(const v1::BakeSettings& settings);

inline bool MakesVariants(const v1::BakeSettings& settings) {
  return settings.variants() || settings.has_wang_p();
}

// Returns whether --only picks this sprite. Without that flag, every sprite is picked.
bool IsSelected(const std::string& sprite, const v1::BakeJob& job);

// Returns why a name that was typed for a sprite cannot be used, or "" if it can.
std::string WhyNotTypedName(std::string_view name);

}  // namespace kiln::bake
