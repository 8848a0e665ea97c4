#include "jobs/terrain/file_source.h"

#include <fmt/core.h>

#include "base/text.h"
#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/voids.h"

namespace kiln::terrain {
namespace {

constexpr std::string_view kHowToGiveRange = "source.elevation_m, or --source-elevation MIN MAX";

Field CentredSquare(Field values, bool flip_y) {
  const int side = std::min(values.width, values.height);
  if (!flip_y && values.width == values.height) return values;
  const int left = (values.width - side) / 2;
  const int top = (values.height - side) / 2;
  return Tabulate(side, [&](int x, int y) {
    return values.at(left + x, flip_y ? values.height - 1 - top - y : top + y);
  });
}

// What 0 and 1 in the file mean. `values` have no voids.
Elevations MeaningOf(const Heightmap& heightmap, const std::string& file, const World& world,
                     Problems& problems) {
  const std::optional<Elevations>& given = world.source.elevations;
  if (heightmap.unit == Heightmap::Unit::kShareOrMetres) {
    return given.value_or(Elevations{0, heightmap.top_level});
  }
  if (heightmap.unit == Heightmap::Unit::kShare) {
    if (given) return *given;
    problems.Warning(
        "assumed-elevation", {file},
        fmt::format("its levels were taken to span the world's range, {} to {} m; say what they mean with {}",
                    world.elevations.min, world.elevations.max, kHowToGiveRange));
    return world.elevations;
  }
  // Terrain editors export floats from 0 to 1, and may overshoot a little.
  const auto [lowest, highest] = Extremes(heightmap.values);
  const bool normalised = lowest >= -0.05F && highest <= 1.05F;
  if (normalised && given) return *given;
  if (normalised && highest > lowest) {
    problems.Warning(
        "assumed-elevation", {file},
        fmt::format("its values were read as metres, but all lie between 0 and 1; if they are shares of "
                    "a range, give it with {}",
                    kHowToGiveRange));
  } else if (given) {
    problems.Warning(
        "unused-elevation", {file},
        fmt::format("it holds metres ({:.6g} to {:.6g}), so the range given for it was ignored; remove {}",
                    lowest, highest, kHowToGiveRange));
  }
  return {0, 1};
}

// What a georeferenced file says that the world ignores.
void WarnOfDistortion(const Heightmap& heightmap, const std::string& file, const Site& site,
                      Problems& problems) {
  if (heightmap.may_be_feet) {
    problems.Warning(
        "assumed-elevation", {file},
        "it measures the ground in feet, but its heights were read as metres; say which they are, as with "
        "gdal_edit.py -units ft");
  }
  if (std::abs(heightmap.cell_width - heightmap.cell_height) > 0.02 * heightmap.cell_width) {
    problems.Warning(
        "distorted-source", {file},
        fmt::format(
            "its cells are {:.4g} by {:.4g} m and were laid out as squares, which stretches the land; "
            "resample it to square cells, as with gdalwarp -tr",
            heightmap.cell_width, heightmap.cell_height));
  }
  if (const double width = heightmap.cell_width * heightmap.values.width; width > 2 * site.width_m()) {
    problems.Warning(
        "distorted-source", {file},
        fmt::format(
            "its {:.0f} m were squeezed into a world of {:.0f} m, so its slopes are {:.2g} times as steep; "
            "a quad_cm of {:.0f} would keep them",
            width, site.width_m(), width / site.width_m(), 100 * width / (site.side - 1)));
  }
}

}  // namespace

std::optional<Field> ImportHeights(Heightmap heightmap, const std::string& file, const World& world,
                                   Problems& problems) {
  Field& values = heightmap.values;
  values = CentredSquare(std::move(values), world.source.flip_y);
  const auto cells = static_cast<int64_t>(values.cells.size());
  const int64_t voids =
      std::count_if(values.cells.begin(), values.cells.end(), [](float value) { return std::isnan(value); });
  if (voids == cells) {
    problems.Error("bad-heightmap", {file},
                   "the square at its centre holds only voids; crop it to where its heights are");
    return std::nullopt;
  }
  if (voids > 0) {
    problems.Warning(
        "voids-filled", {file},
        fmt::format(
            "{} of its {} cells in use ({:.3g}%) had no height, and were filled from their surroundings",
            voids, cells, 100.0 * static_cast<double>(voids) / static_cast<double>(cells)));
    FillVoids(values);
  }
  WarnOfDistortion(heightmap, file, world.site, problems);

  const Elevations meaning = MeaningOf(heightmap, file, world, problems);
  for (float& value : values.cells) value = static_cast<float>(meaning.min + value * meaning.span());
  const int side = world.site.side;
  if (values.width != side) {
    values = Resample(values, side, values.width > side ? Filter::kBox : Filter::kBilinear);
  }
  Smooth(values, world.source.smooth_passes);
  return std::move(values);
}

}  // namespace kiln::terrain
