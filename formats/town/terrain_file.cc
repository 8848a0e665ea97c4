#include "formats/town/terrain_file.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include "formats/limits.h"

namespace kiln::town {
namespace {

using painted::Terrain;

// The mesh's vertices times the points of all the regions that shape it.
constexpr int64_t kMostHeightWork = 500'000'000;

painted::Landform ReadLandform(const JsonNode& node) {
  painted::Landform form{ReadRegion(node, {"edge", "level", "tip", "rise", "bumps", "across"})};
  ReadLength(node["edge"], form.edge, 0);
  Read(node["level"], form.level, -limits::kTownReach, limits::kTownReach);
  Read(node["tip"], form.tip, -45, 45);
  Read(node["rise"], form.rise, -limits::kTownReach, limits::kTownReach);
  ReadLength(node["bumps"], form.bumps, 0);
  ReadLength(node["across"], form.across);
  if (node["tip"] && !form.level)
    node["tip"].Error("missing-value", R"(only a floor can be tipped; give it a "level")");
  return form;
}

painted::GroundLayer ReadLayer(const JsonNode& node, PictureNames& pictures) {
  painted::GroundLayer layer{
      ReadRegion(node, {"tile", "color", "opacity", "repeat", "blur", "steeper_than", "cover", "across"})};
  layer.tile = pictures.Add(node["tile"], /*is_cut_out=*/false);
  if (!node["tile"] && !node["color"])
    node.Error("missing-value", R"(a layer of ground needs a "tile", a "color" or both)");
  Read(node["color"], layer.color);
  Read(node["opacity"], layer.opacity, 0, 1);
  ReadLength(node["repeat"], layer.repeat);
  ReadLength(node["blur"], layer.blur, 0);
  Read(node["steeper_than"], layer.steeper_than, 0, 90);
  Read(node["cover"], layer.cover, 0, 1);
  ReadLength(node["across"], layer.across);
  return layer;
}

// If the file has none, it keeps the usual terrain's density.
glm::ivec2 ReadCounts(const JsonNode& node, glm::ivec2 usual, const glm::dvec2& size, int most) {
  glm::ivec2 counts = glm::clamp(glm::round(glm::dvec2(usual) * size / Terrain().size), 1.0, 1.0 * most);
  if (!node) return counts;
  if (!node.IsArray() || node.Count() != 2) {
    node.Error("bad-value", "this must be 2 whole numbers, [along x, along z]");
    return counts;
  }
  for (int i = 0; i < 2; ++i) Read(node.At(i).Required(), counts[i], 1, most);
  return counts;
}

}  // namespace

Terrain ReadTerrain(const JsonNode& node, PictureNames& pictures) {
  node.ExpectKeys({"corner", "size", "segments", "map", "occlusion", "height", "ground"});
  Terrain terrain;
  ReadSize(node["size"], terrain.size);
  terrain.corner = -terrain.size / 2.0;
  ReadPoint(node["corner"], terrain.corner);
  terrain.segments = ReadCounts(node["segments"], terrain.segments, terrain.size, limits::kTownSegments);
  terrain.map_size = ReadCounts(node["map"], terrain.map_size, terrain.size, limits::kGroundMapSide);
  Read(node["occlusion"], terrain.occlusion, 0, 1);
  int64_t points = 0;
  for (const JsonNode& each : ListOf(node["height"], limits::kTownSteps))
    points += std::ssize(terrain.landforms.emplace_back(ReadLandform(each)).region.points);
  if (points * terrain.segments.x * terrain.segments.y > kMostHeightWork)
    node["height"].Error("too-large",
                         fmt::format("its {} points times the terrain's cells pass {}; use fewer of either",
                                     points, kMostHeightWork));
  for (const JsonNode& each : ListOf(node["ground"], limits::kTownSteps))
    terrain.layers.push_back(ReadLayer(each, pictures));
  return terrain;
}

}  // namespace kiln::town
