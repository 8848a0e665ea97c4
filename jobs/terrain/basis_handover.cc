// Hands each tile's task its share of the basis, as files.
#include <cstring>

#include "base/tree_path.h"
#include "formats/bytes.h"
#include "jobs/kit/handover.h"
#include "jobs/terrain/tiles.h"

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

// Returns all of the basis but its fields, which is the same for every tile.
std::string SerializeWithoutFields(const Basis& basis) {
  v1::TerrainBasis message;
  message.set_side(basis.window.side);
  StoreLines(basis.rivers, *message.mutable_rivers());
  StoreLines(basis.roads, *message.mutable_roads());
  for (const Lake& lake : basis.lakes) message.add_lake_levels(lake.level_m);
  message.set_lowest_m(basis.lowest_m);
  message.set_highest_m(basis.highest_m);
  message.set_spawn_m(basis.spawn_m);
  return message.SerializeAsString();
}

}  // namespace

absl::Status HandOverBasis(const World& world, const Basis& basis, int per_side, OutputTree& outputs,
                           const ProgressCallback& on_progress) {
  const std::string shared = SerializeWithoutFields(basis);
  for (int i = 0; i < per_side * per_side; ++i) {
    const Tile tile(i, per_side, world.site.side);
    const Window part = WindowsFor(world, basis.window.side, tile.WithMargin()).front();
    int number = 0;
    for (const Field* field : Basis::FieldsOf(basis)) {
      KILN_RETURN_IF_ERROR(outputs.Write(JoinPath(tile.Handover(), std::to_string(number++)),
                                         AsBytes(Cropped(*field, basis.window, part).cells)));
    }
    KILN_RETURN_IF_ERROR(outputs.Write(JoinPath(tile.Handover(), kBasisFile), shared));
    KILN_RETURN_IF_ERROR(on_progress((i + 1.0) / (per_side * per_side)));
  }
  return absl::OkStatus();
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
