// Writes the JSON files that describe a landscape.
#include "base/numbers.h"
#include "jobs/terrain/steps.h"

namespace kiln::terrain {
namespace {

double ToMm(double metres) { return Rounded(metres, 3); }

// Each tile's settings are those of a world of its own, which a game then moves into place.
JsonValue TilesJson(const World& world, const Job& job, const std::string& engine) {
  World tile = world;
  tile.site.side = (world.site.side - 1) / job.tiles() + 1;
  JsonValue tiles = JsonValue::Object({{"per_side", job.tiles()},
                                       {"vertices_per_side", tile.site.side},
                                       {"quad_cm", QuadCm(tile.site)},
                                       {"width_m", ToMm(tile.site.width_m())}});
  tiles.Set(engine, ImportSettings(job.engine(), tile));
  return tiles;
}

std::string LandscapeJson(const World& world, const Field& heights, const Job& job) {
  World shown = world;
  const Site& site = shown.site = world.site.WithSide(heights.width);
  const auto [lowest, highest] = Extremes(heights);
  const std::string engine = ChoiceOf(*Job::Engine_descriptor()->FindValueByNumber(job.engine()));
  JsonValue description = JsonValue::Object(
      {{"version", 1},
       {"name", world.name},
       {"seed", site.seed},
       {"vertices_per_side", site.side},
       {"quad_cm", QuadCm(site)},
       {"width_m", ToMm(site.width_m())},
       {"elevation_m", JsonValue::Object({{"min", world.elevations.min}, {"max", world.elevations.max}})},
       {"sea_level_m", site.sea_level_m},
       {"lowest_m", ToMm(lowest)},
       {"highest_m", ToMm(highest)},
       {"spawn_m", ToMm(heights.at(site.side / 2, site.side / 2))},
       {"heightmap", FileName{world.name, "Height", ExtensionsOf(job).front()}.Whole()},
       {"paint", JsonValue::ArrayOf(world.direction.paint, &Paint::name).OnOneLine()},
       {"engine", engine}});
  description.Set(engine, ImportSettings(job.engine(), shown));
  if (job.has_tiles()) description.Set("tiles", TilesJson(world, job, engine));
  return description.Text();
}

JsonValue Named(const std::string& name) {
  return name.empty() ? JsonValue::Object() : JsonValue::Object({{"name", name}});
}

JsonValue LineJson(const Line& line) {
  JsonValue json = Named(line.name);
  json.Set("points", JsonValue::ArrayOf(line.stations, [](const Station& station) {
                       return JsonValue::Array({ToMm(station.place.x), ToMm(station.place.y), ToMm(station.z),
                                                Rounded(station.width, 2)});
                     }).OnOneLine());
  return json;
}

JsonValue LakeJson(const Lake& lake) {
  JsonValue json = Named(lake.name);
  json.Set("level_m", ToMm(lake.level_m));
  json.Set("outline", JsonValue::ArrayOf(lake.outline, [](glm::vec2 place) {
                        return JsonValue::Array({ToMm(place.x), ToMm(place.y)});
                      }).OnOneLine());
  return json;
}

JsonValue RoadJson(const Line& road) {
  JsonValue bridges = JsonValue::Array();
  for (size_t from = 0; from < road.stations.size(); ++from) {
    size_t to = from;
    while (road.stations[to].is_bridge) ++to;
    if (to > from) bridges.Append(JsonValue::Object({{"from", from}, {"to", to}}).OnOneLine());
    from = to;
  }
  JsonValue json = LineJson(road);
  json.Set("bridges", bridges);
  return json;
}

}  // namespace

absl::Status WriteDescriptions(const World& world, const Basis& basis, const Landscape& landscape,
                               const Job& job, OutputTree& outputs) {
  KILN_RETURN_IF_ERROR(outputs.Write(kDescriptionFile, LandscapeJson(world, landscape.patch.heights, job)));
  KILN_RETURN_IF_ERROR(
      outputs.Write(kWaterFile, JsonValue::Object({{"version", 1},
                                                   {"sea_level_m", world.site.sea_level_m},
                                                   {"lakes", JsonValue::ArrayOf(basis.lakes, LakeJson)},
                                                   {"rivers", JsonValue::ArrayOf(basis.rivers, LineJson)}})
                                    .Text()));
  return outputs.Write(
      kRoadsFile,
      JsonValue::Object({{"version", 1}, {"roads", JsonValue::ArrayOf(basis.roads, RoadJson)}}).Text());
}

}  // namespace kiln::terrain
