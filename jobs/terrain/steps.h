// The steps of a terrain job that come before and after the simulation in sim/.
#pragma once

#include <optional>
#include <string>

#include "formats/heightmap/heightmap.h"
#include "formats/world/manifest.h"
#include "jobs/kit/job.h"
#include "jobs/terrain/engines.h"
#include "jobs/terrain/file_names.h"
#include "jobs/terrain/sim/maps.h"
#include "jobs/terrain/sim/scatter.h"
#include "kiln/v1/recording.pb.h"

namespace kiln::terrain {

// A whole world, or one tile of it.
struct Landscape {
  Patch patch;
  Maps maps;
  // For each entry of the manifest's `scatter`. It is empty for an overview.
  std::vector<std::vector<ScatterPoint>> scattered;
};

// Reads the manifest, and applies the job's options over it. Returns nothing if it cannot be built.
std::optional<World> ReadWorld(const Job& job, const InputTree& inputs, Problems& problems);

// Returns the paths of the files that a world reads. A non-empty `given` is its heightmap, whatever it names.
std::vector<std::string> FilesOfWorld(const std::string& manifest, const std::string& given,
                                      const World& world, const InputTree& inputs);

// Reads those files, or generates the source. Returns nothing if there are errors.
std::optional<Brief> ReadBrief(const Job& job, World world, const InputTree& inputs, Problems& problems);

// Checks a manifest and the files that it names. `source` is as `given` is above.
absl::Status ValidateWorld(const std::string& path, const std::string& source, const InputTree& inputs,
                           Context& context);

// Makes the heightmap that was read from `file` the brief's landform: flipped, cropped to the square of
// ground at its centre, free of voids, in metres, resampled and smoothed. Unless the manifest gives
// "quad_cm", the world becomes as wide as that ground.
void ImportHeights(Heightmap heightmap, const std::string& file, Brief& brief, Problems& problems);

// Writes every map, and each list of points, under the names of the whole world or of a tile.
absl::Status WriteMaps(const World& world, const Landscape& landscape, const Job& job,
                       std::optional<glm::ivec2> tile, OutputTree& outputs,
                       const ProgressCallback& on_progress);

// Writes landscape.json, water.json and roads.json.
absl::Status WriteDescriptions(const World& world, const Basis& basis, const Landscape& landscape,
                               const Job& job, OutputTree& outputs);

// Writes the files of --mesh. `cover` is the land's unlit colours.
absl::Status WriteFarView(const World& world, const Patch& patch, const Image& cover, OutputTree& outputs);

// The folder of a task's output that the recording's task reads.
std::string FilmHandover();
absl::Status HandOverLand(const World& world, const Patch& patch, const Image& cover, OutputTree& outputs);

// Records the film from the files that were handed over, which are `inputs`.
absl::Status FilmLand(const v1::TerrainTask& task, const InputTree& inputs, Context& context,
                      OutputTree& outputs);

}  // namespace kiln::terrain
