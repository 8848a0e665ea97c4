#include "formats/town/terrain_file.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include "formats/document/json_values.h"
#include "formats/limits.h"

namespace kiln::town {
namespace {

using painted::Terrain;

// Limits the mesh's vertices times the points of all the regions that shape it.
constexpr int64_t kMostHeightWork = 500'000'000;

painted::Landform ReadLandform(const JsonNode& node) {
  painted::Landform form{ReadRegion(node)};
  ReadLength(node["edge"], form.edge, 0);
  ReadInto(node["level"], form.level, -limits::kTownReach, limits::kTownReach);
  ReadInto(node["tip"], form.tip, -45, 45);
  ReadInto(node["rise"], form.rise, -limits::kTownReach, limits::kTownReach);
  ReadLength(node["bumps"], form.bumps, 0);
  ReadLength(node["across"], form.across);
  if (node["tip"] && !node["level"])
    node["tip"].Error("missing-value", R"(only a floor can be tipped; give it a "level")");
  node.WarnOfUnreadKeys();
  return form;
}

painted::GroundLayer ReadLayer(const JsonNode& node, PictureNames& pictures) {
  painted::GroundLayer layer{ReadRegion(node)};
  layer.tile = pictures.Add(node["tile"], /*is_cut_out=*/false);
  if (!node["tile"] && !node["color"])
    node.Error("missing-value", R"(a layer of ground needs a "tile", a "color" or both)");
  ReadInto(node["color"], layer.color);
  ReadInto(node["opacity"], layer.opacity, 0, 1);
  ReadLength(node["repeat"], layer.repeat);
  ReadLength(node["blur"], layer.blur, 0);
  ReadInto(node["steeper_than"], layer.steeper_than, 0, 90);
  ReadInto(node["cover"], layer.cover, 0, 1);
  ReadLength(node["across"], layer.across);
  node.WarnOfUnreadKeys();
  return layer;
}

// Reads a resolution along x and z. By default it has the same density as the default terrain.
glm::ivec2 ReadCounts(const JsonNode& node, glm::ivec2 defaults, const glm::dvec2& size, int most) {
  glm::ivec2 counts = glm::clamp(glm::round(glm::dvec2(defaults) * size / Terrain().size), 1.0, 1.0 * most);
  if (!node || !ExpectLength(node, 2, 2, "this must be 2 whole numbers, [along x, along z]")) return counts;
  for (int i = 0; i < 2; ++i) ReadInto(node.At(i).Required(), counts[i], 1, most);
  return counts;
}

}  // namespace

Terrain ReadTerrain(const JsonNode& node, PictureNames& pictures) {
  Terrain terrain;
  ReadSize(node["size"], terrain.size);
  terrain.corner = -terrain.size / 2.0;
  ReadPoint(node["corner"], terrain.corner);
  terrain.segments = ReadCounts(node["segments"], terrain.segments, terrain.size, limits::kTownSegments);
  terrain.map_size = ReadCounts(node["map"], terrain.map_size, terrain.size, limits::kGroundMapSide);
  ReadInto(node["occlusion"], terrain.occlusion, 0, 1);
  int64_t points = 0;
  for (const JsonNode& each : ListOf(node["height"], limits::kTownSteps))
    points += std::ssize(terrain.landforms.emplace_back(ReadLandform(each)).region.points);
  if (points * terrain.segments.x * terrain.segments.y > kMostHeightWork)
    node["height"].Error("too-large",
                         fmt::format("its {} points times the terrain's cells pass {}; use fewer of either",
                                     points, kMostHeightWork));
  for (const JsonNode& each : ListOf(node["ground"], limits::kTownSteps))
    terrain.layers.push_back(ReadLayer(each, pictures));
  node.WarnOfUnreadKeys();
  return terrain;
}

}  // namespace kiln::town
