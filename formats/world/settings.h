// The settings that shape a landscape. They have the manifest's key names and defaults; see docs/terrain.md.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/world/direction.h"

namespace kiln::terrain {

// Describes the square map to every stage of the simulation.
struct Site {
  double width_m() const { return cell_m * (side - 1); }
  // Returns the same map on a grid of another size.
  Site WithSide(int other) const {
    return {other, other == side ? cell_m : width_m() / (other - 1), sea_level_m, seed};
  }

  // The number of vertices along a side.
  int side = 0;
  double cell_m = 1;
  double sea_level_m = 0;
  uint32_t seed = 0;
};

struct LandformSettings {
  double land_share = 0.58;
  // The highest summit and the deepest water, both measured from sea level.
  double peak_m = 0;
  double depth_m = 0;
  int plates = 8;
};

struct StreamPowerSettings {
  bool enabled = true;
  int steps = 12;
  double strength = 1;
  double uplift = 1;
  double area_exponent = 0.45;
  double max_slope_deg = 37;
  double creep = 0.1;
};

// Lengths and heights are in cell widths, so that they mean the same in both passes.
struct DropletSettings {
  double inertia = 0.2;
  double capacity = 0.4;
  double min_slope = 0.02;
  double deposit_rate = 0.1;
  double erode_rate = 0.08;
  double evaporation = 0.005;
  double gravity = 2;
  double min_erode_slope = 0.05;
  double max_change = 0.05;
  double max_speed = 3;
  double max_load = 2;
};

struct StrataSettings {
  double period_m = 90;
  double contrast = 0.5;
};

struct ThermalSettings {
  int passes = 12;
  double talus_deg = 46;
  double share = 0.5;
};

inline constexpr int kCoarseLifetime = 120;
inline constexpr int kFineLifetime = 40;

// What is unset follows from the size of the pass's cells, in metres.
struct PassSettings {
  // The number over the whole map.
  std::optional<int64_t> droplets;
  std::optional<int> lifetime;
};

struct ErosionSettings {
  bool enabled = true;
  std::optional<int> coarse_factor;
  PassSettings coarse;
  PassSettings fine;
  double fine_scale = 0.8;
  bool settle = true;
  // The reader turns these three off for a file, but leaves the crags if it asks for detail.
  double crags = 1;
  double ledges = 1;
  bool coasts = true;
  StreamPowerSettings stream_power;
  DropletSettings droplet;
  StrataSettings strata;
  ThermalSettings thermal;
};

struct LayerSettings {
  double rock_slope_start = 0.65;
  double rock_slope_full = 1.05;
  // If unset, these three follow from the height of the land.
  std::optional<double> high_altitude_start_m;
  std::optional<double> high_altitude_full_m;
  std::optional<double> breakup_m;
  double breakup_slope = 0.12;
  double breakup_size_m = 400;
  double wear_rock = 0.2;
  double ridge_rock = 0.3;
  double deposit_meadow = 0.3;
  Rgba rock_color{146, 130, 112, 255};
  Rgba grass_color{112, 144, 80, 255};
  Rgba high_rock_color{214, 210, 204, 255};
};

struct WaterSettings {
  // These two concern only the water that the land makes by itself.
  bool rivers = true;
  bool lakes = true;
  // The catchment at which a river starts. If unset, it follows from the map's size.
  std::optional<double> spring_km2;
  double river_width = 1;
  double meander = 1;
};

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
  bool detail = false;
};

struct World {
  // The size of the level ground at the spawn. Its default follows the width, which a source file may change.
  // A designer who places features has not asked for a disc among them.
  double SpawnPadM() const {
    return spawn_pad_m.value_or(direction.features.empty() ? std::min(60.0, site.width_m() / 50) : 0);
  }
  // Returns whether beds are dug for the water. If not, it lies on the ground as it is.
  bool DigsBeds() const { return erosion.enabled || !direction.features.empty(); }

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
  WaterSettings water;
  Direction direction;
};

}  // namespace kiln::terrain
