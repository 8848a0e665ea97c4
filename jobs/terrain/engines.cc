#include "jobs/terrain/engines.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/numbers.h"

namespace kiln::terrain {
namespace {

// Unreal's section sizes, in quads, in the order in which its importer tries them.
constexpr std::array<int, 6> kSectionSizes = {255, 127, 63, 31, 15, 7};
// The most components to have along a side. Each component is a draw call with textures of its own.
constexpr int kMostComponents = 32;
// The section size that the import dialog starts from.
constexpr int kFirstSectionSize = 63;
// The most vertices that Godot's HTerrain takes without cropping.
constexpr int kMostHTerrainSide = 4097;

// Returns the section size that Unreal chooses. If none divides the side, the importer pads the map, and
// enlarges its sections only if there are too many.
int SectionSize(int quads) {
  for (const int size : kSectionSizes) {
    if (quads % size == 0) return size;
  }
  int size = kFirstSectionSize;
  while (size < kSectionSizes.front() && CeilDivide(quads, size) > kMostComponents) size = 2 * size + 1;
  return size;
}

// Names the nearest sides below and above of the form 255 N + 1, or 127 N + 1 for a small map.
std::string NearestGoodSides(int side) {
  const int size = side < 4 * 255 ? 127 : 255;
  const int below = std::min((side - 1) / size, kMostComponents);
  if (below == 0 || below == kMostComponents) return fmt::format("is {}", std::max(below, 1) * size + 1);
  return fmt::format("are {} and {}", below * size + 1, (below + 1) * size + 1);
}

void WarnOfComponents(int side, bool is_tile, const std::string& manifest, Problems& problems) {
  const int quads = side - 1;
  const int size = SectionSize(quads);
  if (quads % size == 0 && quads / size <= kMostComponents) return;
  const std::string harm =
      quads % size == 0
          ? fmt::format("make {0}x{0} components of {1} quads in Unreal, which is slow to build and draw",
                        quads / size, size)
          : "divide into none of Unreal's section sizes, so its importer will pad the map";
  problems.Warning("bad-resolution", {manifest, "/vertices_per_side"},
                   fmt::format("{}{} vertices {}; the nearest good {} (or give --engine)",
                               is_tile ? "a tile's " : "", side, harm, NearestGoodSides(side)));
}

// Returns the nearest side of the form 2^n + 1.
int PowerOfTwoSide(int side, int least_quads, int most_quads) {
  int quads = least_quads;
  while (quads < most_quads && 2 * (side - 1) >= 3 * quads) quads *= 2;
  return quads + 1;
}

JsonValue Triple(double x, double y, double z) { return JsonValue::Array({x, y, z}); }

// World Z in cm is (level - 32768) * scale_z / 128 + actor_z_cm. The import dialog's Location is the centre
// of the landscape, padding and all, while the actor that it makes lies at the corner.
JsonValue UnrealSettings(const World& world) {
  const int quads = world.site.side - 1;
  const int size = SectionSize(quads);
  const int components = CeilDivide(quads, size);
  const int proxies = CeilDivide(components, world.streaming_grid_components);
  const double level_cm = 100 * world.elevations.span() / 65535;
  const double actor_z = 100 * world.elevations.min + 32768 * level_cm;
  const double corner = -QuadCm(world.site) * components * size / 2;
  return JsonValue::Object({{"section_size", size},
                            {"sections_per_component", 1},
                            {"components_per_side", components},
                            {"components", components * components},
                            {"streaming_grid_components", world.streaming_grid_components},
                            {"streaming_proxies", proxies * proxies},
                            {"scale_xy", QuadCm(world.site)},
                            {"scale_z", 128 * level_cm},
                            {"import_location_cm", Triple(0, 0, actor_z)},
                            {"actor_xy_cm", corner},
                            {"actor_z_cm", actor_z}});
}

// The map must be flipped, as Unity's first row is its southern one.
JsonValue UnitySettings(const World& world) {
  const double width = world.site.width_m();
  return JsonValue::Object({{"resolution", world.site.side},
                            {"depth_bits", 16},
                            {"byte_order", "Windows"},
                            {"flip_vertically", true},
                            {"terrain_size_m", Triple(width, world.elevations.span(), width)},
                            {"position_m", Triple(-width / 2, world.elevations.min, -width / 2)},
                            {"splat_srgb", false},
                            {"splat_alpha_is_transparency", false}});
}

// HeightMapShape3D is centred on its node, and the terrain plug-ins start at a corner.
JsonValue GodotSettings(const World& world) {
  const double width = world.site.width_m();
  return JsonValue::Object({{"import_as", "Image"},
                            {"map_width", world.site.side},
                            {"map_depth", world.site.side},
                            {"vertex_spacing_m", world.site.cell_m},
                            {"position_m", Triple(0, 0, 0)},
                            {"corner_m", Triple(-width / 2, 0, -width / 2)},
                            {"splat_fix_alpha_border", false}});
}

}  // namespace

double QuadCm(const Site& site) { return std::round(site.cell_m * 1e11) / 1e9; }

void FitToEngine(v1::TerrainJob::Engine engine, const std::string& manifest, int tiles, Site& site,
                 Problems& problems) {
  const int wanted = (site.side - 1) / tiles + 1;
  if (engine == v1::TerrainJob::ENGINE_UNREAL) return WarnOfComponents(wanted, tiles > 1, manifest, problems);
  const double width = site.width_m();
  // Unity's terrains run from 33 to 4097 vertices, and HTerrain's start at 65.
  const int side = engine == v1::TerrainJob::ENGINE_UNITY ? PowerOfTwoSide(wanted, 32, 4096)
                                                          : PowerOfTwoSide(wanted, 64, 16384);
  site.side = (side - 1) * tiles + 1;
  site.cell_m = width / (site.side - 1);
  if (side <= kMostHTerrainSide) return;
  problems.Warning(
      "bad-resolution", {manifest, "/vertices_per_side"},
      fmt::format("Godot's HTerrain would crop these {} vertices to {}; give that many, unless the "
                  "map is for Terrain3D or HeightMapShape3D",
                  side, kMostHTerrainSide));
}

JsonValue ImportSettings(v1::TerrainJob::Engine engine, const World& world) {
  if (engine == v1::TerrainJob::ENGINE_UNREAL) return UnrealSettings(world);
  return engine == v1::TerrainJob::ENGINE_UNITY ? UnitySettings(world) : GodotSettings(world);
}

}  // namespace kiln::terrain
