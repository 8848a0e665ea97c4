// What flags, manifests and the API share about a bake's settings.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "kiln/v1/bake.pb.h"

namespace kiln::bake {

inline constexpr const char* kContactSheet = "contact_sheet.png";

// One sprite to bake.
struct Order {
  std::string name;
  // More than one only for variants.
  std::vector<std::string> models;
  v1::BakeSettings settings;
  // Patterns that were written for this sprite alone, and so must match in it.
  std::set<std::string> own_patterns;
};

struct SettingFault {
  // As in bake.json. The flag is the same with hyphens.
  std::string key;
  // Completes "<key> ...".
  std::string complaint;
};

// All that can be found without reading a model.
std::vector<SettingFault> FindFaults(const v1::BakeSettings& settings);

// Replaces each setting that `over` sets. Material overrides add up instead.
void Overlay(const v1::BakeSettings& over, v1::BakeSettings& settings);

// With defaults spelled out, equal bakes have equal specs and share cached results.
v1::BakeSettings WithDefaults(const v1::BakeSettings& settings);

inline bool MakesVariants(const v1::BakeSettings& settings) {
  return settings.variants() || settings.has_wang_p();
}

// Calls `visit` with each path of a model that the settings name, which it may change.
template <typename Visit>
void ForEachPath(v1::BakeSettings& settings, const Visit& visit) {
  for (v1::Attachment& attachment : *settings.mutable_attach()) visit(*attachment.mutable_model());
  for (std::string& path : *settings.mutable_clips_from()) visit(path);
}

// Why a name that was typed for a sprite cannot be used, or "" if it can.
std::string WhyNotTypedName(std::string_view name);

std::optional<v1::BakeSettings::BackMode> BackModeNamed(std::string_view name);
std::optional<v1::BakeSettings::Projection> ProjectionNamed(std::string_view name);
// From "MODEL@NODE".
std::optional<v1::Attachment> ParseAttachment(std::string_view text);

}  // namespace kiln::bake
