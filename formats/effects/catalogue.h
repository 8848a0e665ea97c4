#pragma once

#include <string>

#include "formats/document/json.h"
#include "render/effects/effect.h"
#include "render/effects/staging.h"

namespace kiln {

// The weapons that Kiln has models of, and "none" for bare hands.
inline constexpr std::array kWeaponNames = {"none",    "sword", "axe",      "dagger",
                                            "spear",   "mace",  "hammer",   "quarterstaff",
                                            "polearm", "bow",   "crossbow", "staff"};

// Says what an effect is for, and how to stage it.
struct CatalogueEntry {
  std::string key;
  std::string name;
  std::string group;
  std::string family;
  std::string weapon = "staff";
  Staging staging;
};

// Returns "group:family", or only the group.
inline std::string SectionOf(const CatalogueEntry& entry) {
  return entry.family.empty() ? entry.group : entry.group + ':' + entry.family;
}

CatalogueEntry ReadCatalogueEntry(const JsonNode& node);

// Makes up an entry for an effect that no catalogue lists.
CatalogueEntry DefaultEntry(const std::string& key, const Effect& effect);

}  // namespace kiln
