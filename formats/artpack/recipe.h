#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/artpack/manifest.h"

namespace kiln::art {

// Says how the pictures of one record are made from a pack's files.
struct Recipe {
  // `kind` is kGround, kFirstMaterial or kSecondMaterial.
  static Recipe Of(const SurfaceEntry& surface, RecordKind kind);
  static Recipe Of(const LonePicture& picture);
  // Returns nothing if Key could not have returned this text.
  static std::optional<Recipe> FromKey(std::string_view key);

  // Returns the key that the record is stored under, which spells out the whole recipe.
  std::string Key() const;
  // Returns the picture whose size the record takes, or "" for a material that has only a finish.
  std::string LeadingPath() const;

  RecordKind kind = RecordKind::kModel;
  // The paths from the pack's folder, indexed by SurfaceMap. A record of one picture uses the first.
  std::array<std::string, kSurfaceMaps> paths;
  // These three apply only to a model's picture.
  bool is_color = false;
  std::optional<float> cutoff;
  bool is_views = false;
  // These two apply only to a material.
  float normal_scale = 1;
  float damp = 0;
};

// Returns the recipes for an entry's maps, for every client that reads it. The second form's comes last.
std::vector<Recipe> RecipesOfMaps(const SurfaceEntry& surface);

// Returns the maps of a kind of record, in the order in which its key names them and the client reads them.
std::vector<SurfaceMap> MapsOf(RecordKind kind);

}  // namespace kiln::art
