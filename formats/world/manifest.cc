#include "formats/world/manifest.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "formats/world/range.h"

namespace kiln::terrain {
namespace {

// The world's name starts the name of every output file.
void ReadWorldName(const JsonNode& node, std::string& name) {
  name = node.Text(name);
  if (IsPortableFileName(name)) return;
  node.Error("bad-name",
             fmt::format(R"("{}" cannot start a file's name; give 1 to 200 bytes, with no dot first )"
                         R"(and none of /\:*?"<>|)",
                         Printable(name, 60)));
}

void ReadElevations(const JsonNode& node, Elevations& elevations) {
  ReadRange(node, "min", "max", -kMaxElevationM, kMaxElevationM, 0.001, elevations.min, elevations.max);
  node.WarnOfUnreadKeys();
}

// By default a continent is as steep on a small map as on a large one, and leaves room for uplift.
void ReadLandform(const JsonNode& source, const World& world, LandformSettings& landform) {
  const double sea = world.site.sea_level_m;
  landform.peak_m = std::min(0.1 * world.site.width_m(), 0.75 * (world.elevations.max - sea));
  // The designer's mountains should be the mountains, so the source then gives only hills.
  const auto is_mountain = [](const Feature& feature) {
    return feature.kind == Feature::kRange || feature.kind == Feature::kVolcano;
  };
  if (std::ranges::any_of(world.direction.features, is_mountain)) landform.peak_m *= 0.35;
  ReadInto(source["peak_m"], landform.peak_m, 0.001, kMaxElevationM);
  landform.depth_m =
      std::max(std::min(0.9 * (sea - world.elevations.min), 0.2 * landform.peak_m), 0.05 * landform.peak_m);
  ReadInto(source["land_share"], landform.land_share, 0.05, 1);
  ReadInto(source["plates"], landform.plates, 3, 32);
}

void ReadSource(const JsonNode& node, bool file_given, World& world) {
  Source& source = world.source;
  const JsonNode path = node["path"];
  source.path = ReadPath(path);
  source.kind = path.Text().empty() ? Source::Kind::kNoise : Source::Kind::kFile;
  ReadInto(node["kind"], source.kind, std::array{"noise", "plates", "file"});
  if (file_given) {
    source.kind = Source::Kind::kFile;
  } else if (source.kind == Source::Kind::kFile && path.Text().empty()) {
    path.Error("missing-value", "a file source needs the path of its heightmap");
  } else if (source.kind != Source::Kind::kFile && !source.path.empty()) {
    path.Warning("unknown-key",
                 R"(this was ignored, since the source is generated; make its kind "file", or remove this)");
  }
  world.site.seed = node["seed"].Integer(0, UINT32_MAX).value_or(world.site.seed);
  ReadLandform(node, world, source.landform);
  if (const JsonNode range = node["elevation_m"]) {
    range["min"].Required();
    range["max"].Required();
    ReadElevations(range, source.elevations.emplace(Elevations{-kMaxElevationM, kMaxElevationM}));
  }
  ReadInto(node["width"], source.raw_width, 1, limits::kHeightmapSide);
  ReadInto(node["flip_y"], source.flip_y);
  ReadInto(node["smooth_passes"], source.smooth_passes, 0, 100);
  ReadInto(node["detail"], source.detail);
  if (source.detail && source.kind != Source::Kind::kFile)
    node["detail"].Warning("unknown-key",
                           "this was ignored, since only a file is enlarged; give a path, or remove this");
  node.WarnOfUnreadKeys();
}

void ReadStreamPower(const JsonNode& node, StreamPowerSettings& settings) {
  if (!node.IsObject()) {
    settings.enabled = node.Bool(settings.enabled);
    return;
  }
  // Giving its settings turns it on.
  settings.enabled = true;
  ReadInto(node["enabled"], settings.enabled);
  ReadInto(node["steps"], settings.steps, 0, 1000);
  ReadInto(node["strength"], settings.strength, 0, 100);
  ReadInto(node["uplift"], settings.uplift, 0, 10);
  ReadInto(node["area_exponent"], settings.area_exponent, 0.1, 1);
  ReadInto(node["max_slope_deg"], settings.max_slope_deg, 1, 89);
  ReadInto(node["creep"], settings.creep, 0, 1);
  node.WarnOfUnreadKeys();
}

void ReadPass(const JsonNode& node, std::string_view droplets_key, std::string_view lifetime_key,
              int default_lifetime, PassSettings& pass) {
  ReadInto(node[droplets_key], pass.droplets, 0, 1'000'000'000);
  ReadInto(node[lifetime_key], pass.lifetime, 1, 10'000);
  if (pass.droplets.value_or(0) * pass.lifetime.value_or(default_lifetime) <= limits::kDropletSteps) return;
  node[droplets_key].Error("too-large", fmt::format("{} times {} may be at most {}; lower either",
                                                    droplets_key, lifetime_key, limits::kDropletSteps));
}

void ReadDroplet(const JsonNode& node, DropletSettings& droplet) {
  ReadInto(node["inertia"], droplet.inertia, 0, 1);
  ReadInto(node["capacity"], droplet.capacity, 0, 1000);
  ReadInto(node["min_slope"], droplet.min_slope, 0, 10);
  ReadInto(node["deposit_rate"], droplet.deposit_rate, 0, 1);
  ReadInto(node["erode_rate"], droplet.erode_rate, 0, 1);
  ReadInto(node["evaporation"], droplet.evaporation, 0, 1);
  ReadInto(node["gravity"], droplet.gravity, 0, 1000);
  ReadInto(node["min_erode_slope"], droplet.min_erode_slope, 0, 10);
  ReadInto(node["max_change"], droplet.max_change, 0, 2);
  ReadInto(node["max_speed"], droplet.max_speed, 0, 1000);
  ReadInto(node["max_load"], droplet.max_load, 0, 100);
}

void ReadErosion(const JsonNode& node, ErosionSettings& erosion) {
  ReadInto(node["enabled"], erosion.enabled);
  ReadStreamPower(node["stream_power"], erosion.stream_power);
  ReadInto(node["coarse_factor"], erosion.coarse_factor, 1, 64);
  ReadPass(node, "coarse_droplets", "coarse_lifetime", kCoarseLifetime, erosion.coarse);
  ReadPass(node, "fine_droplets", "fine_lifetime", kFineLifetime, erosion.fine);
  ReadInto(node["fine_scale"], erosion.fine_scale, 0, 10);
  ReadInto(node["settle"], erosion.settle);
  ReadInto(node["crags"], erosion.crags, 0, 10);
  ReadInto(node["ledges"], erosion.ledges, 0, 4);
  ReadInto(node["coasts"], erosion.coasts);
  ReadDroplet(node, erosion.droplet);
  ReadInto(node["strata_period_m"], erosion.strata.period_m, 0.01, kMaxElevationM);
  ReadInto(node["strata_contrast"], erosion.strata.contrast, 0, 1);
  ReadInto(node["thermal_passes"], erosion.thermal.passes, 0, 10'000);
  ReadInto(node["talus_deg"], erosion.thermal.talus_deg, 0, 89);
  ReadInto(node["thermal_share"], erosion.thermal.share, 0, 0.5);
  node.WarnOfUnreadKeys();
}

void ReadLayers(const JsonNode& node, LayerSettings& layers) {
  ReadRange(node, "rock_slope_start", "rock_slope_full", 0, 100, 1e-4, layers.rock_slope_start,
            layers.rock_slope_full);
  ReadRange(node, "high_altitude_start_m", "high_altitude_full_m", -kMaxElevationM, kMaxElevationM, 0.01,
            layers.high_altitude_start_m, layers.high_altitude_full_m);
  ReadInto(node["breakup_slope"], layers.breakup_slope, 0, 10);
  ReadInto(node["breakup_m"], layers.breakup_m, 0, kMaxElevationM);
  ReadInto(node["breakup_size_m"], layers.breakup_size_m, 0.01, 1e6);
  ReadInto(node["wear_rock"], layers.wear_rock, 0, 10);
  ReadInto(node["ridge_rock"], layers.ridge_rock, 0, 10);
  ReadInto(node["deposit_meadow"], layers.deposit_meadow, 0, 10);
  ReadInto(node["rock_color"], layers.rock_color);
  ReadInto(node["grass_color"], layers.grass_color);
  ReadInto(node["high_rock_color"], layers.high_rock_color);
  node.WarnOfUnreadKeys();
}

void ReadWater(const JsonNode& node, WaterSettings& water) {
  ReadInto(node["rivers"], water.rivers);
  ReadInto(node["lakes"], water.lakes);
  ReadInto(node["spring_km2"], water.spring_km2, 1e-9, 1e9);
  ReadInto(node["river_width"], water.river_width, 0.01, 20);
  ReadInto(node["meander"], water.meander, 0, 3);
  node.WarnOfUnreadKeys();
}

// A file keeps its own shapes, unless it asks for more.
void ChooseErosionDefaults(const Source& source, ErosionSettings& erosion) {
  const bool generated = source.kind != Source::Kind::kFile;
  erosion.stream_power.enabled = erosion.coasts = generated;
  erosion.crags = generated || source.detail ? 1 : 0;
  erosion.ledges = generated ? 1 : 0;
}

void ReadWorld(const JsonNode& node, bool file_given, World& world) {
  ReadWorldName(node["name"], world.name);
  ReadInto(node["vertices_per_side"], world.site.side, 2, limits::kTiledTerrainSide);
  std::optional<double> quad_cm;
  ReadInto(node["quad_cm"], quad_cm, kMinQuadCm, kMaxQuadCm);
  if (quad_cm) world.site.cell_m = *quad_cm / 100;
  world.gives_quad = quad_cm.has_value();
  ReadElevations(node["elevation_m"], world.elevations);
  ReadInto(node["sea_level_m"], world.site.sea_level_m, -kMaxElevationM, kMaxElevationM);
  ReadInto(node["spawn_pad_m"], world.spawn_pad_m, 0, 1e6);
  ReadInto(node["streaming_grid_components"], world.streaming_grid_components, 1, 256);
  if (node.Has("seed")) node["seed"].Warning("unknown-key", R"(this was ignored; move it into "source")");
  ReadDirection(node, world);
  ReadSource(node["source"], file_given, world);
  const bool generated = world.source.kind != Source::Kind::kFile;
  if (generated && world.site.sea_level_m >= world.elevations.max) {
    node["sea_level_m"].Error(
        "bad-value",
        fmt::format("the sea ({} m) leaves no room for land below elevation_m.max ({} m); lower it",
                    world.site.sea_level_m, world.elevations.max));
  }
  ChooseErosionDefaults(world.source, world.erosion);
  ReadErosion(node["erosion"], world.erosion);
  ReadLayers(node["layers"], world.layers);
  ReadWater(node["water"], world.water);
  node.WarnOfUnreadKeys();
}

}  // namespace

std::optional<World> ReadManifest(std::string_view bytes, const std::string& file, bool file_given,
                                  Problems& problems) {
  const std::unique_ptr<JsonDocument> document = JsonDocument::Parse(bytes, file, problems);
  if (!document) return std::nullopt;
  World world;
  ReadWorld(document->root().Required(), file_given, world);
  return problems.has_errors() ? std::nullopt : std::optional(world);
}

}  // namespace kiln::terrain
