#include "jobs/terrain/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"

namespace kiln::terrain {
namespace {

// An object of the manifest. Each call reads a key into a setting, which holds its default. The keys that
// were never asked for are reported at the end.
class Section {
 public:
  explicit Section(JsonNode node) : node_(std::move(node)) {}
  Section(const Section&) = delete;
  Section& operator=(const Section&) = delete;
  ~Section() { node_.ExpectKeys(asked_); }

  JsonNode operator[](std::string_view key) { return node_[asked_.emplace_back(key)]; }

  void Read(std::string_view key, bool& setting) { setting = (*this)[key].Bool(setting); }

  void Read(std::string_view key, double min, double max, double& setting) {
    setting = (*this)[key].Number(setting, min, max);
  }

  void Read(std::string_view key, double min, double max, std::optional<double>& setting) {
    if (const double value = (*this)[key].Number(NAN, min, max); !std::isnan(value)) setting = value;
  }

  template <typename Whole>
  void ReadWhole(std::string_view key, int64_t min, int64_t max, Whole& setting) {
    if (const std::optional<int64_t> value = (*this)[key].Integer(min, max)) setting = *value;
  }

  // Reads two keys, of which the first must be the less by at least `gap`.
  template <typename Setting>
  void ReadRange(std::string_view low_key, std::string_view high_key, double min, double max, double gap,
                 Setting& low, Setting& high) {
    Read(low_key, min, max, low);
    Read(high_key, min, max, high);
    const std::optional<double> from = low;
    const std::optional<double> to = high;
    if (!from || !to || *to - *from >= gap) return;
    node_[node_[high_key] ? high_key : low_key].Error(
        "bad-value", fmt::format("{} ({}) must be above {} ({})", high_key, *to, low_key, *from));
  }

 private:
  JsonNode node_;
  std::vector<std::string_view> asked_;
};

// It starts every file's name, on any system.
void ReadName(const JsonNode& node, std::string& name) {
  constexpr size_t kMostBytes = 200;
  constexpr std::string_view kForbidden = R"(/\:*?"<>|)";
  name = node.Text(name);
  if (name.empty() || name.size() > kMostBytes || name.starts_with('.') || Printable(name) != name ||
      name.find_first_of(kForbidden) != std::string::npos) {
    node.Error("bad-name",
               fmt::format("\"{}\" cannot start a file's name; give 1 to {} bytes, with no dot first "
                           "and none of {}",
                           Printable(name, 60), kMostBytes, kForbidden));
  }
}

void ReadElevations(const JsonNode& node, Elevations& elevations) {
  Section(node).ReadRange("min", "max", -kMaxElevationM, kMaxElevationM, 0.001, elevations.min,
                          elevations.max);
}

Source::Kind ReadKind(const JsonNode& node, bool has_path) {
  constexpr std::array<std::string_view, 3> kNames = {"noise", "plates", "file"};
  const std::string name = AsciiLower(node.Text(has_path ? "file" : "noise"));
  const auto* found = std::find(kNames.begin(), kNames.end(), name);
  if (found != kNames.end()) return static_cast<Source::Kind>(found - kNames.begin());
  node.Error("bad-value", fmt::format(R"("{}" is not a kind of source; give "noise", "plates" or "file")",
                                      Printable(name, 60)));
  return Source::Kind::kNoise;
}

// By default a continent is as steep on a small map as on a large one, and leaves room for uplift.
void ReadLandform(Section& source, const World& world, LandformSettings& landform) {
  const double sea = world.site.sea_level_m;
  landform.peak_m = std::min(0.1 * world.site.width_m(), 0.75 * (world.elevations.max - sea));
  source.Read("peak_m", 0.001, kMaxElevationM, landform.peak_m);
  landform.depth_m =
      std::max(std::min(0.9 * (sea - world.elevations.min), 0.2 * landform.peak_m), 0.05 * landform.peak_m);
  source.Read("land_share", 0.05, 1, landform.land_share);
  source.ReadWhole("plates", 3, 32, landform.plates);
}

void ReadSource(const JsonNode& node, bool file_given, World& world) {
  Section section(node);
  Source& source = world.source;
  const JsonNode path = section["path"];
  source.path = ReadPath(path);
  source.kind = ReadKind(section["kind"], !path.Text().empty());
  if (file_given) {
    source.kind = Source::Kind::kFile;
  } else if (source.kind == Source::Kind::kFile && path.Text().empty()) {
    path.Error("missing-value", "a file source needs the path of its heightmap");
  } else if (source.kind != Source::Kind::kFile && !source.path.empty()) {
    path.Warning("unknown-key",
                 R"(this was ignored, since the source is generated; make its kind "file", or remove this)");
  }
  section.ReadWhole("seed", 0, UINT32_MAX, world.site.seed);
  ReadLandform(section, world, source.landform);
  if (const JsonNode range = section["elevation_m"]) {
    range["min"].Required();
    range["max"].Required();
    ReadElevations(range, source.elevations.emplace(Elevations{-kMaxElevationM, kMaxElevationM}));
  }
  section.ReadWhole("width", 1, limits::kHeightmapSide, source.raw_width);
  section.Read("flip_y", source.flip_y);
  section.ReadWhole("smooth_passes", 0, 100, source.smooth_passes);
}

void ReadStreamPower(const JsonNode& node, StreamPowerSettings& settings) {
  if (!node.IsObject()) {
    settings.enabled = node.Bool(settings.enabled);
    return;
  }
  Section section(node);
  // Whoever tunes it wants it.
  settings.enabled = true;
  section.Read("enabled", settings.enabled);
  section.ReadWhole("steps", 0, 1000, settings.steps);
  section.Read("strength", 0, 100, settings.strength);
  section.Read("uplift", 0, 10, settings.uplift);
  section.Read("area_exponent", 0.1, 1, settings.area_exponent);
  section.Read("max_slope_deg", 1, 89, settings.max_slope_deg);
  section.Read("creep", 0, 1, settings.creep);
}

void ReadPass(Section& section, std::string_view droplets_key, std::string_view lifetime_key,
              PassSettings& pass) {
  section.ReadWhole(droplets_key, 0, 1'000'000'000, pass.droplets);
  section.ReadWhole(lifetime_key, 1, 10'000, pass.lifetime);
  if (pass.droplets.value_or(0) * pass.lifetime <= limits::kDropletSteps) return;
  section[droplets_key].Error("too-large", fmt::format("{} times {} may be at most {}; lower either",
                                                       droplets_key, lifetime_key, limits::kDropletSteps));
}

void ReadDroplet(Section& section, DropletSettings& droplet) {
  section.Read("inertia", 0, 1, droplet.inertia);
  section.Read("capacity", 0, 1000, droplet.capacity);
  section.Read("min_slope", 0, 10, droplet.min_slope);
  section.Read("deposit_rate", 0, 1, droplet.deposit_rate);
  section.Read("erode_rate", 0, 1, droplet.erode_rate);
  section.Read("evaporation", 0, 1, droplet.evaporation);
  section.Read("gravity", 0, 1000, droplet.gravity);
  section.Read("min_erode_slope", 0, 10, droplet.min_erode_slope);
  section.Read("max_change", 0, 2, droplet.max_change);
  section.Read("max_speed", 0, 1000, droplet.max_speed);
  section.Read("max_load", 0, 100, droplet.max_load);
}

void ReadErosion(const JsonNode& node, ErosionSettings& erosion) {
  Section section(node);
  section.Read("enabled", erosion.enabled);
  ReadStreamPower(section["stream_power"], erosion.stream_power);
  section.ReadWhole("coarse_factor", 1, 64, erosion.coarse_factor);
  ReadPass(section, "coarse_droplets", "coarse_lifetime", erosion.coarse);
  ReadPass(section, "fine_droplets", "fine_lifetime", erosion.fine);
  section.Read("fine_scale", 0, 10, erosion.fine_scale);
  section.Read("settle", erosion.settle);
  ReadDroplet(section, erosion.droplet);
  section.Read("strata_period_m", 0.01, kMaxElevationM, erosion.strata.period_m);
  section.Read("strata_contrast", 0, 1, erosion.strata.contrast);
  section.ReadWhole("thermal_passes", 0, 10'000, erosion.thermal.passes);
  section.Read("talus_deg", 0, 89, erosion.thermal.talus_deg);
  section.Read("thermal_share", 0, 0.5, erosion.thermal.share);
}

void ReadLayers(const JsonNode& node, LayerSettings& layers) {
  Section section(node);
  section.ReadRange("rock_slope_start", "rock_slope_full", 0, 100, 1e-4, layers.rock_slope_start,
                    layers.rock_slope_full);
  section.ReadRange("high_altitude_start_m", "high_altitude_full_m", -kMaxElevationM, kMaxElevationM, 0.01,
                    layers.high_altitude_start_m, layers.high_altitude_full_m);
  section.Read("breakup_slope", 0, 10, layers.breakup_slope);
  section.Read("breakup_m", 0, kMaxElevationM, layers.breakup_m);
  section.Read("breakup_size_m", 0.01, 1e6, layers.breakup_size_m);
  section.Read("wear_rock", 0, 10, layers.wear_rock);
  section.Read("ridge_rock", 0, 10, layers.ridge_rock);
  section.Read("deposit_meadow", 0, 10, layers.deposit_meadow);
}

void ReadWorld(const JsonNode& node, bool file_given, World& world) {
  Section section(node);
  ReadName(section["name"], world.name);
  section.ReadWhole("vertices_per_side", 2, limits::kTerrainSide, world.site.side);
  std::optional<double> quad_cm;
  section.Read("quad_cm", kMinQuadCm, kMaxQuadCm, quad_cm);
  if (quad_cm) world.site.cell_m = *quad_cm / 100;
  world.gives_quad = quad_cm.has_value();
  ReadElevations(section["elevation_m"], world.elevations);
  section.Read("sea_level_m", -kMaxElevationM, kMaxElevationM, world.site.sea_level_m);
  section.Read("spawn_pad_m", 0, 1e6, world.spawn_pad_m);
  section.ReadWhole("streaming_grid_components", 1, 256, world.streaming_grid_components);
  if (const JsonNode seed = section["seed"]) {
    seed.Warning("unknown-key", R"(this was ignored; move it into "source")");
  }
  ReadSource(section["source"], file_given, world);
  const bool generated = world.source.kind != Source::Kind::kFile;
  if (generated && world.site.sea_level_m >= world.elevations.max) {
    node["sea_level_m"].Error(
        "bad-value",
        fmt::format("the sea ({} m) leaves no room for land below elevation_m.max ({} m); lower it",
                    world.site.sea_level_m, world.elevations.max));
  }
  world.erosion.stream_power.enabled = generated;
  ReadErosion(section["erosion"], world.erosion);
  ReadLayers(section["layers"], world.layers);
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
