#include "jobs/terrain/tiles.h"

#include <fmt/core.h>

#include <cstring>

#include "base/tree_path.h"
#include "formats/bytes.h"
#include "formats/limits.h"
#include "jobs/kit/handover.h"
#include "jobs/terrain/sim/scales.h"

namespace kiln::terrain {
namespace {

constexpr int kValuesPerStation = 6;
constexpr const char* kBasisFile = "basis";

void StoreLines(std::span<const Line> lines,
                google::protobuf::RepeatedPtrField<v1::TerrainBasis::Line>& stored) {
  for (const Line& line : lines) {
    v1::TerrainBasis::Line& message = *stored.Add();
    for (const auto& [place, z, width, depth, is_bridge] : line.stations) {
      for (const float value : {place.x, place.y, z, width, depth, is_bridge ? 1.0F : 0.0F})
        message.add_values(value);
    }
  }
}

std::vector<Line> LoadLines(const google::protobuf::RepeatedPtrField<v1::TerrainBasis::Line>& stored) {
  std::vector<Line> lines;
  for (const v1::TerrainBasis::Line& message : stored) {
    Line& line = lines.emplace_back();
    for (int first = 0; first + kValuesPerStation <= message.values_size(); first += kValuesPerStation) {
      const float* values = message.values().data() + first;
      line.stations.push_back({{values[0], values[1]}, values[2], values[3], values[4], values[5] != 0});
    }
  }
  return lines;
}

// Returns the side of the largest window that a tile's task erodes.
int ErodedSide(const World& world, int tiles) {
  const Tile middle(tiles / 2 * (tiles + 1), tiles, world.site.side);
  const int coarse_side = ValleySides({.world = world}).back();
  return WindowsFor(world, coarse_side, middle.WithMargin()).back().area.width;
}

std::string AdviceOnTiles(const World& world) {
  constexpr int kMostTiles = 64;
  for (int tiles = 2; tiles <= kMostTiles; ++tiles) {
    if ((world.site.side - 1) % tiles == 0 && ErodedSide(world, tiles) <= limits::kTerrainTileSide)
      return fmt::format("give --tiles {}", tiles);
  }
  return "choose a size such as 255 N + 1 that --tiles can divide, with the default fine droplets and "
         "thermal passes";
}

void CheckTiles(const World& world, int tiles, const Place& size, Problems& problems) {
  const int quads = world.site.side - 1;
  if (quads % tiles != 0) {
    problems.Error(
        "bad-value", size,
        fmt::format("its {} quads do not divide into {} tiles; {}", quads, tiles, AdviceOnTiles(world)));
  } else if (const int side = ErodedSide(world, tiles); side > limits::kTerrainTileSide) {
    problems.Error("too-large", size,
                   fmt::format("with the ground about it, a tile has {} vertices a side, and may have {}; {}",
                               side, limits::kTerrainTileSide, AdviceOnTiles(world)));
  } else if (const auto factor = world.erosion.coarse_factor;
             factor && quads / *factor > limits::kTerrainTileSide) {
    problems.Error(
        "too-large", {size.file, "/erosion/coarse_factor"},
        "the coarse grid is not cut into tiles, and would be too large; raise this, or leave it out");
  }
}

}  // namespace

Tile::Tile(int number, int per_side, int side) : place(number % per_side, number / per_side) {
  const int quads = (side - 1) / per_side;
  window = {side, Rect::At(place * quads, glm::ivec2(quads + 1))};
}

std::string Tile::Handover() const { return fmt::format("{}/x{}_y{}", kHandoverFolder, place.x, place.y); }

void CheckSize(const World& world, const Job& job, Problems& problems) {
  const Place size{job.manifest(), job.has_vertices() ? "" : "/vertices_per_side"};
  if (job.has_tiles()) {
    CheckTiles(world, job.tiles(), size, problems);
  } else if (world.site.side > limits::kTerrainSide) {
    problems.Error("too-large", size,
                   fmt::format("a world of over {} vertices a side must be built in tiles; {}",
                               limits::kTerrainSide, AdviceOnTiles(world)));
  }
}

absl::Status HandOverBasis(const World& world, const Basis& basis, const Tile& tile, OutputTree& outputs) {
  const Window part = WindowsFor(world, basis.window.side, tile.WithMargin()).front();
  int number = 0;
  for (const Field* field : Basis::FieldsOf(basis)) {
    KILN_RETURN_IF_ERROR(outputs.Write(JoinPath(tile.Handover(), std::to_string(number++)),
                                       AsBytes(Cropped(*field, basis.window, part).cells)));
  }
  v1::TerrainBasis message;
  message.set_side(basis.window.side);
  StoreLines(basis.rivers, *message.mutable_rivers());
  StoreLines(basis.roads, *message.mutable_roads());
  for (const Lake& lake : basis.lakes) message.add_lake_levels(lake.level_m);
  message.set_lowest_m(basis.lowest_m);
  message.set_highest_m(basis.highest_m);
  message.set_spawn_m(basis.spawn_m);
  return outputs.Write(JoinPath(tile.Handover(), kBasisFile), message.SerializeAsString());
}

absl::StatusOr<Basis> TakeOverBasis(const World& world, const Tile& tile, const InputTree& inputs) {
  const auto read = [&](const std::string& name) { return Peek(JoinPath(kHandoverFolder, name), inputs); };
  v1::TerrainBasis message;
  if (!message.ParseFromString(read(kBasisFile)) || message.side() < 2)
    return absl::InternalError("the world's basis is damaged");
  Basis basis{.window = WindowsFor(world, message.side(), tile.WithMargin()).front(),
              .rivers = LoadLines(message.rivers()),
              .roads = LoadLines(message.roads()),
              .lowest_m = message.lowest_m(),
              .highest_m = message.highest_m(),
              .spawn_m = message.spawn_m()};
  for (const float level : message.lake_levels()) basis.lakes.push_back({.level_m = level});
  int number = 0;
  for (Field* field : Basis::FieldsOf(basis)) {
    const std::string bytes = read(std::to_string(number++));
    if (bytes.empty() && field != &basis.heights) continue;
    *field = Field(basis.window.area.size());
    if (bytes.size() != AsBytes(field->cells).size())
      return absl::InternalError("the world's basis is damaged");
    std::memcpy(field->cells.data(), bytes.data(), bytes.size());
  }
  return basis;
}

}  // namespace kiln::terrain
