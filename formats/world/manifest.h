// Reads World.json, whose keys docs/terrain.md describes.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "formats/problems.h"
#include "formats/world/settings.h"

namespace kiln::terrain {

// No elevation may be further from 0.
inline constexpr double kMaxElevationM = 100'000;
// The range of the distance between vertices.
inline constexpr double kMinQuadCm = 0.1;
inline constexpr double kMaxQuadCm = 1e6;

// What a heightmap's lowest and highest levels mean, in metres.
struct Elevations {
  double span() const { return max - min; }

  double min = -512;
  double max = 2048;
};

struct Source {
  enum class Kind { kNoise, kPlates, kFile };

  Kind kind = Kind::kNoise;
  LandformSettings landform;
  // The rest apply only to a file.
  std::string path;
  std::optional<Elevations> elevations;
  std::optional<int> raw_width;
  bool flip_y = false;
  int smooth_passes = 0;
};

struct World {
  // The size of the level ground at the spawn. Its default follows the width, which a source file may change.
  double SpawnPadM() const { return spawn_pad_m.value_or(std::min(60.0, site.width_m() / 50)); }

  std::string name = "L_World";
  Site site{.side = 4081, .cell_m = 3.5, .sea_level_m = 0, .seed = 7};
  // Whether the manifest has "quad_cm". If not, a file that knows its size on the ground sets the cell size.
  bool gives_quad = false;
  Elevations elevations;
  std::optional<double> spawn_pad_m;
  int streaming_grid_components = 1;
  Source source;
  ErosionSettings erosion;
  LayerSettings layers;
};

// Returns nothing if there are errors. With `file_given`, the source is a file that the caller will name,
// whatever the manifest's kind and path, and the defaults are a file's.
std::optional<World> ReadManifest(std::string_view bytes, const std::string& file, bool file_given,
                                  Problems& problems);

}  // namespace kiln::terrain
