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
#include "kiln/v1/recording.pb.h"

namespace kiln::terrain {

struct Landscape {
  // The heights are in metres, within the world's range.
  Field heights;
  Maps maps;
  Image preview;
};

// Writes the heightmap as a PNG and in each format that the job asks for, and all the other maps.
absl::Status WriteLandscape(const World& world, const Landscape& landscape, const Job& job,
                            OutputTree& outputs, const ProgressCallback& on_progress);

// Turns the heightmap that was read from `file` into the world's heights: flipped, cropped to the square of
// ground at its centre, free of voids, in metres, resampled and smoothed. Unless the manifest gives
// "quad_cm", the world becomes as wide as that ground. Returns nothing if there are errors.
std::optional<Field> ImportHeights(Heightmap heightmap, const std::string& file, World& world,
                                   Problems& problems);

// Writes what the recording needs into kHandoverFolder. `cover` is the land's unlit colours.
absl::Status HandOverLand(const World& world, const Field& heights, const Image& cover, OutputTree& outputs);

// Records the orbit from the files that were handed over, which are `inputs`.
absl::Status FilmLand(const v1::Recording& recording, const InputTree& inputs, Context& context,
                      OutputTree& outputs);

}  // namespace kiln::terrain
