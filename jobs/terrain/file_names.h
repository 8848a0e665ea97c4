// The names of a landscape's files, which both the command and the runner need.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "formats/world/settings.h"
#include "jobs/kit/option_values.h"
#include "kiln/v1/terrain.pb.h"

namespace kiln::terrain {

using Job = v1::TerrainJob;

inline constexpr const char* kPreviewFile = "preview.png";
inline constexpr const char* kDescriptionFile = "landscape.json";
inline constexpr const char* kWaterFile = "water.json";
inline constexpr const char* kRoadsFile = "roads.json";
// These follow the world's name.
inline constexpr std::array kMeshEndings = {".glb", "_Color.png", "_Normal.png"};

// The name of a map, or of a list of points, which a tile has too.
struct FileName {
  std::string Whole() const { return fmt::format("{}_{}.{}", world, subject, extension); }
  std::string OfTile(glm::ivec2 tile) const {
    return fmt::format("tiles/{}_{}_x{}_y{}.{}", world, subject, tile.x, tile.y, extension);
  }

  std::string world;
  std::string subject;
  std::string extension = "png";
};

// Returns the extensions of the heightmaps that the job asks for. The engine should import the first.
inline std::vector<std::string> ExtensionsOf(const Job& job) {
  std::vector<int> formats = {job.format()};
  formats.insert(formats.end(), job.formats().begin(), job.formats().end());
  std::erase(formats, Job::FORMAT_FOR_ENGINE);
  if (formats.empty())
    return {job.engine() == Job::ENGINE_UNREAL ? "png" : job.engine() == Job::ENGINE_UNITY ? "raw" : "exr"};
  std::vector<std::string> extensions;
  extensions.reserve(formats.size());
  for (const int format : formats)
    extensions.push_back(ChoiceOf(*Job::Format_descriptor()->FindValueByNumber(format)));
  return extensions;
}

// Lists the maps and the lists of points, with the slowest to encode first.
inline std::vector<FileName> MapNamesOf(const World& world, const Job& job) {
  std::vector<FileName> names;
  for (const char* extension : {"exr", "r16", "raw"}) {
    if (std::ranges::count(ExtensionsOf(job), extension) > 0)
      names.push_back({world.name, "Height", extension});
  }
  for (const Scatter& entry : world.direction.scatter) names.push_back({world.name, entry.name, "csv"});
  for (const char* subject : kBuiltInMaps) names.push_back({world.name, subject});
  for (const Paint& entry : world.direction.paint) names.push_back({world.name, entry.name});
  if (std::ranges::count(world.direction.features, Feature::kRoad, &Feature::kind) > 0)
    names.push_back({world.name, "Roads"});
  return names;
}

}  // namespace kiln::terrain
