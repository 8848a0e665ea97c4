// Writes a landscape's files.
#include <algorithm>
#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

#include "base/numbers.h"
#include "formats/heightmap/raw.h"
#include "formats/picture/picture.h"
#include "jobs/terrain/file_names.h"
#include "jobs/terrain/steps.h"

namespace kiln::terrain {
namespace {

const PngOptions kQuick{.quick = true};

struct OutputFile {
  std::string name;
  std::function<absl::StatusOr<std::string>()> encode;
};

Gray16Image Levels(const Field& heights, const Elevations& range) {
  Gray16Image levels(heights.width, heights.height);
  const double per_metre = 65535 / range.span();
  for (size_t i = 0; i < levels.cells.size(); ++i) {
    levels.cells[i] =
        static_cast<uint16_t>(std::clamp((heights.cells[i] - range.min) * per_metre + 0.5, 0.0, 65535.0));
  }
  return levels;
}

// Alpha is a fourth layer, which is empty, so the four channels sum to 255.
Image Splat(const Maps& maps) {
  Image splat(maps.rock.width, maps.rock.height);
  for (size_t i = 0; i < splat.cells.size(); ++i) {
    splat.cells[i] = {maps.rock.cells[i], maps.grass.cells[i], maps.high_rock.cells[i], 0};
  }
  return splat;
}

std::string Description(const World& world, const Landscape& landscape, const Job& job) {
  const Site& site = world.site;
  const auto [lowest, highest] = Extremes(landscape.heights);
  const std::string engine = ChoiceOf(*Job::Engine_descriptor()->FindValueByNumber(job.engine()));
  const auto to_mm = [](double metres) { return Rounded(metres, 3); };
  JsonValue description = JsonValue::Object(
      {{"version", 1},
       {"name", world.name},
       {"seed", site.seed},
       {"vertices_per_side", site.side},
       {"quad_cm", QuadCm(site)},
       {"width_m", to_mm(site.width_m())},
       {"elevation_m", JsonValue::Object({{"min", world.elevations.min}, {"max", world.elevations.max}})},
       {"sea_level_m", site.sea_level_m},
       {"lowest_m", to_mm(lowest)},
       {"highest_m", to_mm(highest)},
       {"spawn_m", to_mm(landscape.heights.at(site.side / 2, site.side / 2))},
       {"heightmap", world.name + kHeightEnding + ExtensionsOf(job).front()},
       {"engine", engine}});
  description.Set(engine, ImportSettings(job.engine(), world));
  return description.Text();
}

// Lists the files with the slowest to encode first, so that the threads finish together.
std::vector<OutputFile> ListFiles(const World& world, const Landscape& landscape, const Job& job) {
  const Maps& maps = landscape.maps;
  const std::string heightmap = world.name + kHeightEnding;
  std::vector<OutputFile> files;
  const auto is_wanted = [&](const char* extension) {
    return std::ranges::count(ExtensionsOf(job), extension) > 0;
  };
  if (is_wanted("exr")) {
    files.push_back({heightmap + "exr", [&] { return EncodeExr(landscape.heights); }});
  }
  files.push_back(
      {kPreviewFile, [&] { return EncodePng(landscape.preview, {.quick = true, .opaque = true}); }});
  files.push_back({world.name + kSplatEnding, [&] { return EncodePng(Splat(maps), kQuick); }});
  files.push_back(
      {heightmap + "png", [&] { return EncodePng(Levels(landscape.heights, world.elevations), kQuick); }});
  const std::array pictures = {&maps.flow, &maps.wear,  &maps.deposit,  &maps.curvature,
                               &maps.rock, &maps.grass, &maps.high_rock};
  static_assert(pictures.size() == kMapEndings.size());
  for (size_t i = 0; i < pictures.size(); ++i)
    files.push_back(
        {world.name + kMapEndings[i], [picture = pictures[i]] { return EncodePng(*picture, kQuick); }});
  for (const char* extension : {"r16", "raw"}) {
    if (!is_wanted(extension)) continue;
    files.push_back(
        {heightmap + extension, [&] { return EncodeRaw(Levels(landscape.heights, world.elevations)); }});
  }
  files.push_back({kDescriptionFile, [&] { return Description(world, landscape, job); }});
  return files;
}

}  // namespace

absl::Status WriteLandscape(const World& world, const Landscape& landscape, const Job& job,
                            OutputTree& outputs, const ProgressCallback& on_progress) {
  const std::vector<OutputFile> files = ListFiles(world, landscape, job);
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  absl::Status status;
  ParallelFor(static_cast<int>(files.size()), [&](int /*any*/) {
    const OutputFile& file = files[next++];
    const absl::StatusOr<std::string> bytes = file.encode();
    const std::lock_guard lock(mutex);
    status.Update(outputs.WriteEncoded(file.name, bytes));
    status.Update(
        on_progress(static_cast<double>(outputs.entries().size()) / static_cast<double>(files.size())));
  });
  return status;
}

}  // namespace kiln::terrain
