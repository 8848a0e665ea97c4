#include "formats/effects/catalogue.h"

#include <algorithm>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "render/toon/character.h"

namespace kiln {

CatalogueEntry ReadCatalogueEntry(const JsonNode& node) {
  CatalogueEntry entry{.key = std::string(node["key"].Required().Text()),
                       .group = std::string(node["group"].Text()),
                       .family = std::string(node["family"].Text())};
  entry.name = Printable(node["name"].Text(entry.key), 200);
  if (const auto weapon = ReadChoice(node["weapon"], kWeaponNames)) entry.weapon = kWeaponNames[*weapon];
  Staging& staging = entry.staging;
  if (const auto clip = ReadChoice(node["clip"], kActionNames)) staging.clip = kActionNames[*clip];
  ReadInto(node["targets"], staging.targets, 0, limits::kEffectTargets);
  staging.reach = ReadFloat(node["reach"], staging.reach, limits::kLeastReach, limits::kEffectReach);
  ReadInto(node["layout"], staging.layout, kLayoutNames);
  ReadInto(node["movement"], staging.movement, kMovementNames);
  staging.allies = node["allies"].Bool(false);
  staging.pan = ReadFloat(node["pan"], 0, -limits::kEffectReach, limits::kEffectReach);
  node.WarnOfUnreadKeys();
  return entry;
}

CatalogueEntry DefaultEntry(const std::string& key, const Effect& effect) {
  const auto takes_many = [](const auto& part) {
    const Anchor at = part.cue.at;
    return at != Anchor::kOrigin && at != Anchor::kTarget && at != Anchor::kHop;
  };
  const bool has_many =
      std::ranges::any_of(effect.layers, takes_many) || std::ranges::any_of(effect.lights, takes_many);
  return {.key = key,
          .name = Printable(key, 200),
          .staging = {.clip = effect.repeat > 0 ? "idle" : "cast", .targets = has_many ? 3 : 1}};
}

}  // namespace kiln
