#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/artpack/manifest.h"

namespace kiln::art {

// How the pictures of one record are made.
struct Recipe {
  // `kind` is ground's, or one of a material's two.
  static Recipe Of(const SurfaceEntry& surface, RecordKind kind);
  static Recipe Of(const LonePicture& picture);
  // Nothing if it is not a key that Key could give.
  static std::optional<Recipe> FromKey(std::string_view key);

  // What the record is kept under. It holds all the rest.
  std::string Key() const;
  // The picture whose size the record takes. It is empty for a material that has only a finish.
  std::string LeadingPath() const;

  RecordKind kind = RecordKind::kModel;
  // From the pack's folder, by SurfaceMap. A record of one picture uses the first.
  std::array<std::string, kSurfaceMaps> paths;
  // These three are for a model's.
  bool is_color = false;
  std::optional<float> cutoff;
  bool is_views = false;
  // These two are for a material's.
  float normal_scale = 1;
  float damp = 0;
};

// The records that hold an entry's maps, for every client that reads it. The second form's is last.
std::vector<Recipe> RecipesOfMaps(const SurfaceEntry& surface);

// The maps of a kind of record, in the order in which its key names them and the client reads them.
std::vector<SurfaceMap> MapsOf(RecordKind kind);

}  // namespace kiln::art
