// Writes a landscape's maps and lists of points.
#include <fmt/core.h>

#include <atomic>
#include <mutex>

#include "formats/heightmap/raw.h"
#include "formats/picture/picture.h"
#include "jobs/terrain/steps.h"

namespace kiln::terrain {
namespace {

// A value that is not finite is dry, and gets level 0. Any other gets at least `least`.
Gray16Image Levels(const Field& heights, const Elevations& range, double least = 0) {
  return Tabulate(heights.width, heights.height,
                  [&heights, least, min = range.min, per_metre = 65535 / range.span()](int x, int y) {
                    const double level =
                        std::min(std::max((heights.at(x, y) - min) * per_metre + 0.5, least), 65535.0);
                    return static_cast<uint16_t>(heights.at(x, y) == -INFINITY ? 0 : level);
                  });
}

// Alpha is a fourth layer, which holds all of the paint, so the four channels sum to 255.
Image Splat(const Maps& maps) {
  return Tabulate(maps.rock.width, maps.rock.height, [&maps](int x, int y) {
    const Rgba three{maps.rock.at(x, y), maps.grass.at(x, y), maps.high_rock.at(x, y)};
    return Rgba{three.r, three.g, three.b, static_cast<uint8_t>(255 - three.r - three.g - three.b)};
  });
}

std::string ScatterCsv(std::span<const ScatterPoint> points) {
  constexpr float kLeastScale = 0.75F;
  std::string csv = "x_m,y_m,z_m,yaw_deg,scale\n";
  for (const ScatterPoint& point : points) {
    csv += fmt::format("{:.2f},{:.2f},{:.2f},{},{:.2f}\n", point.place.x, point.place.y, point.z,
                       static_cast<int>(360 * point.turn), Mix(kLeastScale, 2 - kLeastScale, point.size));
  }
  return csv;
}

template <typename Entry>
size_t IndexOfName(const std::vector<Entry>& entries, const std::string& name) {
  return std::ranges::find(entries, name, &Entry::name) - entries.begin();
}

absl::StatusOr<std::string> EncodeMap(const FileName& name, const World& world, const Landscape& landscape) {
  const PngOptions options{.in_strips = true};
  const auto& [patch, maps, scattered] = landscape;
  if (name.extension == "csv")
    return ScatterCsv(scattered[IndexOfName(world.direction.scatter, name.subject)]);
  if (name.extension == "exr") return EncodeExr(patch.heights);
  if (name.extension != "png") return EncodeRaw(Levels(patch.heights, world.elevations));
  if (name.subject == "Height") return EncodePng(Levels(patch.heights, world.elevations), options);
  if (name.subject == "Water") return EncodePng(Levels(patch.water, world.elevations, 1), options);
  if (name.subject == "Splat") return EncodePng(Splat(maps), options);
  const std::map<std::string, const Gray8Image*> fixed = {
      {"Flow", &maps.flow},           {"Wear", &maps.wear},       {"Deposit", &maps.deposit},
      {"Curvature", &maps.curvature}, {"Base_Layer", &maps.rock}, {"Layer_02", &maps.grass},
      {"Layer_03", &maps.high_rock},  {"Roads", &patch.roads}};
  return EncodePng(fixed.contains(name.subject)
                       ? *fixed.at(name.subject)
                       : maps.paint[IndexOfName(world.direction.paint, name.subject)],
                   options);
}

}  // namespace

absl::Status WriteMaps(const World& world, const Landscape& landscape, const Job& job,
                       std::optional<glm::ivec2> tile, OutputTree& outputs,
                       const ProgressCallback& on_progress) {
  // Each file is encoded on all threads, but a few run at once, to fill the gaps while one is hashed and
  // written.
  constexpr int kAtOnce = 4;
  std::vector<FileName> names = MapNamesOf(world, job);
  if (landscape.scattered.empty())
    std::erase_if(names, [](const FileName& name) { return name.extension == "csv"; });
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  absl::Status status;
  size_t done = 0;
  ParallelFor(kAtOnce, [&](int /*any*/) {
    for (size_t i = next++; i < names.size(); i = next++) {
      const absl::StatusOr<std::string> bytes = EncodeMap(names[i], world, landscape);
      const std::lock_guard lock(mutex);
      status.Update(outputs.WriteEncoded(tile ? names[i].OfTile(*tile) : names[i].Whole(), bytes));
      status.Update(on_progress(Fraction(++done, names.size())));
    }
  });
  return status;
}

}  // namespace kiln::terrain
