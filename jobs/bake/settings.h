// What flags, manifests and the API share about a bake's settings.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/sprite/layer_index.h"
#include "image/image.h"
#include "jobs/kit/options.h"
#include "kiln/v1/bake.pb.h"
#include "render/core/projection.h"

namespace kiln::bake {

inline constexpr const char* kContactSheet = "contact_sheet.png";
// The palette that --colors makes, and the folder in which a sprite's task finds it.
inline constexpr const char* kJobPalette = "palette.gpl";
inline constexpr const char* kPaletteFolder = ".palette";
// The folder in which a task finds the files of its sprite's body.
inline constexpr const char* kBodyFolder = ".body";

// One sprite to bake.
struct SpriteRequest {
  std::string name;
  // A sprite has more than one model only if they are its variants.
  std::vector<std::string> models;
  v1::BakeSettings settings;
  // Patterns and tints that were written for this sprite alone, and so must match in it.
  std::set<std::string> own_patterns;
};

// An option whose value conflicts with another setting.
struct Conflict {
  const OptionField* option;
  // What is wrong, worded to follow the option's name in a message.
  std::string complaint;
};

std::vector<Conflict> FindConflicts(const v1::BakeSettings& settings);

// A projection brings its own angles, so it must not inherit those that were meant for another.
inline void ClearAngles(v1::BakeSettings& settings) {
  settings.clear_pitch();
  settings.clear_yaw();
}

// Replaces each setting that `over` sets. Lists that add up grow instead.
void Overlay(const v1::BakeSettings& over, v1::BakeSettings& settings);

// Spells out every default and all that one setting implies, so that equal bakes share cached results.
v1::BakeSettings Normalized(const v1::BakeSettings& settings);

inline bool MakesVariants(const v1::BakeSettings& settings) {
  return settings.variants() || settings.has_wang_p();
}

// Returns whether the model is moved to stand on the origin.
inline bool IsCentred(const v1::BakeSettings& settings) {
  return settings.has_fit_units() || settings.has_canvas_w();
}

inline bool IsPixelArt(const v1::BakeSettings& settings) {
  return settings.style() == v1::BakeSettings::STYLE_PIXEL;
}
inline bool SharesJobPalette(const v1::BakeSettings& settings) {
  return IsPixelArt(settings) && settings.has_colors();
}

// Returns whether any setting is given that only the pixel style has a use for.
bool HasPixelSettings(const v1::BakeSettings& settings);

// `settings` must have their defaults.
Projection ProjectionOf(const v1::BakeSettings& settings);

// Calls `visit` with the path of each model that the settings name, and stores what it leaves there.
void ForEachModel(v1::BakeSettings& settings, const std::function<void(std::string&)>& visit);

// Returns the settings' layers, skins and outfits, with no order yet.
LayerIndex IndexOf(const v1::BakeSettings& settings);

// Returns whether --only picks this sprite. Without that flag, every sprite is picked.
bool IsSelected(const std::string& sprite, const v1::BakeJob& job);

// Returns why a name that was typed for a sprite cannot be used, or "" if it can.
std::string WhyNotTypedName(std::string_view name);

}  // namespace kiln::bake
