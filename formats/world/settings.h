// The settings that shape a landscape. They have the manifest's key names and defaults; see docs/terrain.md.
#pragma once

#include <cstdint>
#include <optional>

namespace kiln::terrain {

// Describes the square map to every stage of the simulation.
struct Site {
  double width_m() const { return cell_m * (side - 1); }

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

struct PassSettings {
  // The number over the whole map. If unset, it is `droplets_per_cell` for each cell of the pass's grid.
  std::optional<int64_t> droplets;
  double droplets_per_cell = 0;
  int lifetime = 0;
};

struct ErosionSettings {
  bool enabled = true;
  int coarse_factor = 4;
  PassSettings coarse{.droplets_per_cell = 0.3, .lifetime = 120};
  PassSettings fine{.droplets_per_cell = 0.63, .lifetime = 40};
  double fine_scale = 0.8;
  bool settle = true;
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
};

}  // namespace kiln::terrain
