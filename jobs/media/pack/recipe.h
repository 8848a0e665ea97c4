#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "jobs/media/pack/manifest.h"

namespace kiln::art {

// How the pictures of one record are made.
struct Recipe {
  enum class Kind { kModel, kGround, kMaterial };

  static Recipe Of(const SurfaceEntry& surface);
  // Nothing if it is not a key that Key could give.
  static std::optional<Recipe> FromKey(std::string_view key);

  // What the record is kept under. It holds all the rest.
  std::string Key() const;

  Kind kind = Kind::kModel;
  // From the pack's folder, by SurfaceMap. A model's one picture is the first.
  std::array<std::string, kSurfaceMaps> paths;
  // These three are for a model's.
  bool is_color = false;
  std::optional<float> cutoff;
  bool is_views = false;
  // For a material's.
  float normal_scale = 1;
};

}  // namespace kiln::art
