// World.json. docs/terrain.md describes its keys.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobs/problems.h"
#include "jobs/terrain/sim/settings.h"

namespace kiln::terrain {

// No elevation may be further from 0.
inline constexpr double kMaxElevationM = 100'000;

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
  // The rest are for a file.
  std::string path;
  std::optional<Elevations> elevations;
  std::optional<int> raw_width;
  bool flip_y = false;
  int smooth_passes = 0;
};

struct World {
  std::string name = "L_World";
  Site site{.side = 4081, .cell_m = 3.5, .sea_level_m = 0, .seed = 7};
  Elevations elevations;
  double spawn_pad_m = 0;
  int streaming_grid_components = 1;
  Source source;
  ErosionSettings erosion;
  LayerSettings layers;
};

// Nothing if there are errors. With `file_given`, the source is a file that the caller will name, whatever
// the manifest's kind and path, and the defaults are a file's.
std::optional<World> ReadManifest(std::string_view bytes, const std::string& file, bool file_given,
                                  Problems& problems);

}  // namespace kiln::terrain
