#pragma once

#include <string>

#include "jobs/media/json.h"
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

CatalogueEntry ReadCatalogueEntry(const JsonNode& node);

// For an effect that no catalogue lists.
CatalogueEntry PlainEntry(const std::string& key, const Effect& effect);

}  // namespace kiln
