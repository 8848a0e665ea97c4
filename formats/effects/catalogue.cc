#include "formats/effects/catalogue.h"

#include <algorithm>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "render/stage/character.h"

namespace kiln {

CatalogueEntry ReadCatalogueEntry(const JsonNode& node) {
  node.ExpectKeys({"key", "name", "group", "family", "clip", "weapon", "targets", "reach", "layout",
                   "movement", "allies", "pan"});
  CatalogueEntry entry{.key = std::string(node["key"].Required().Text()),
                       .group = std::string(node["group"].Text()),
                       .family = std::string(node["family"].Text())};
  entry.name = Printable(node["name"].Text(entry.key), 200);
  if (const auto weapon = ReadChoice(node["weapon"], kWeaponNames)) entry.weapon = kWeaponNames[*weapon];
  Staging& staging = entry.staging;
  if (const auto clip = ReadChoice(node["clip"], kActionNames)) staging.clip = kActionNames[*clip];
  staging.targets =
      static_cast<int>(node["targets"].Integer(0, limits::kEffectTargets).value_or(staging.targets));
  staging.reach =
      static_cast<float>(node["reach"].Number(staging.reach, limits::kLeastReach, limits::kEffectReach));
  staging.layout = static_cast<Layout>(ReadChoice(node["layout"], kLayoutNames).value_or(0));
  staging.movement = static_cast<Movement>(ReadChoice(node["movement"], kMovementNames).value_or(0));
  staging.allies = node["allies"].Bool(false);
  staging.pan = ReadFloat(node["pan"], 0, -limits::kEffectReach, limits::kEffectReach);
  return entry;
}

CatalogueEntry PlainEntry(const std::string& key, const Effect& effect) {
  const auto takes_many = [](const auto& part) {
    const Anchor at = part.cue.at;
    return at != Anchor::kOrigin && at != Anchor::kTarget && at != Anchor::kHop;
  };
  const bool has_many = std::any_of(effect.layers.begin(), effect.layers.end(), takes_many) ||
                        std::any_of(effect.lights.begin(), effect.lights.end(), takes_many);
  return {.key = key,
          .name = Printable(key, 200),
          .staging = {.clip = effect.repeat > 0 ? "idle" : "cast", .targets = has_many ? 3 : 1}};
}

}  // namespace kiln
