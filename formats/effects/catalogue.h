#pragma once

#include <string>

#include "formats/document/json.h"
#include "render/effects/effect.h"
#include "render/effects/staging.h"

namespace kiln {

// Those that Kiln has models of. Fists need none.
inline constexpr std::array kWeaponNames = {"none",    "sword", "axe",      "dagger",
                                            "spear",   "mace",  "hammer",   "quarterstaff",
                                            "polearm", "bow",   "crossbow", "staff"};

// What an effect is for, and how to show it.
struct CatalogueEntry {
  std::string key;
  std::string name;
  std::string group;
  std::string family;
  std::string weapon = "staff";
  Staging staging;
};

// "group:family", or only the group.
inline std::string SectionOf(const CatalogueEntry& entry) {
  return entry.family.empty() ? entry.group : entry.group + ':' + entry.family;
}

CatalogueEntry ReadCatalogueEntry(const JsonNode& node);

// For an effect that no catalogue lists.
CatalogueEntry PlainEntry(const std::string& key, const Effect& effect);

}  // namespace kiln
