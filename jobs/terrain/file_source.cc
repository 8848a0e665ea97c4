// Fits a heightmap from a file to the world.
#include <fmt/core.h>

#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/voids.h"
#include "jobs/terrain/steps.h"

namespace kiln::terrain {
namespace {

constexpr std::string_view kHowToGiveRange = "source.elevation_m, or --source-elevation MIN MAX";

// The centred range of a heightmap's columns or rows that the world covers.
struct Stretch {
  // Returns where the `side` vertices of the world lie among `cells`. In shrinking, each stands for an area.
  Axis AxisOn(int cells, int side) const {
    const double first = (cells - length) / 2;
    return length > side ? Axis{first + length / side / 2 - 0.5, length / side}
                         : Axis{first, (length - 1) / (side - 1)};
  }

  // The length in cells, which need not be whole.
  double length;
};

// The largest square of ground at a heightmap's centre, as a world's vertices sample it.
struct Square {
  // The distance between vertices, or 0 if the file does not give its size.
  double spacing_m;
  Stretch across;
  Stretch down;
};

// Returns how many cells apart `side` vertices lie when they take all of `cells`. In shrinking each vertex
// stands for an area, and in enlarging the outer ones lie on the outer cells.
double StepOver(int cells, int side) {
  return cells > side ? static_cast<double>(cells) / side : (cells - 1.0) / (side - 1);
}

// Returns the span of cells that `side` vertices cover at this step, which is the inverse of StepOver.
Stretch StretchFor(double step, int side) {
  return {Rounded(step > 1 ? step * side : step * (side - 1) + 1, 6)};
}

Square CentredSquare(const Heightmap& heightmap, int side) {
  const bool has_size = heightmap.cell_width > 0;
  const double cell_width = has_size ? heightmap.cell_width : 1;
  const double cell_height = has_size ? heightmap.cell_height : 1;
  const double spacing = std::min(cell_width * StepOver(heightmap.values.width, side),
                                  cell_height * StepOver(heightmap.values.height, side));
  return {has_size ? spacing : 0, StretchFor(spacing / cell_width, side),
          StretchFor(spacing / cell_height, side)};
}

// Keeps the cells that the square touches.
Field CroppedToSquare(Field values, const Square& square, bool flip_y) {
  const auto width = static_cast<int>(std::ceil(square.across.length));
  const auto height = static_cast<int>(std::ceil(square.down.length));
  if (!flip_y && width == values.width && height == values.height) return values;
  const int left = (values.width - width) / 2;
  const int top = (values.height - height) / 2;
  return Tabulate(width, height, [&](int x, int y) {
    return values.at(left + x, flip_y ? values.height - 1 - top - y : top + y);
  });
}

// Returns the elevations that 0 and 1 in the file stand for. The heightmap must have no voids.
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

void WarnOfGuesses(const Heightmap& heightmap, const std::string& file, Problems& problems) {
  if (heightmap.may_be_feet) {
    problems.Warning(
        "assumed-elevation", {file},
        "it measures the ground in feet, but its heights were read as metres; say which they are, as with "
        "gdal_edit.py -units ft, or with a vertical system in its .prj");
  }
  if (heightmap.lacks_latitude) {
    problems.Warning("distorted-source", {file},
                     "its name does not give its latitude, so its cells were laid out as squares, which "
                     "stretches land away from the equator; give it back its name, such as N45E006.hgt");
  }
}

// Makes the world as wide as the ground, unless the manifest has chosen its width.
void FitToGround(double spacing_m, const std::string& file, World& world, Problems& problems) {
  Site& site = world.site;
  const double width = spacing_m * (site.side - 1);
  const double quad_cm = 100 * spacing_m;
  if (world.gives_quad) {
    if (width <= 2 * site.width_m()) return;
    problems.Warning(
        "distorted-source", {file},
        fmt::format("its {:.0f} m were squeezed into a world of {:.0f} m, so its slopes are {:.2g} times as "
                    "steep; leave quad_cm out to keep them",
                    width, site.width_m(), width / site.width_m()));
  } else if (quad_cm >= kMinQuadCm && quad_cm <= kMaxQuadCm) {
    site.cell_m = spacing_m;
  } else {
    problems.Error(
        "out-of-range", {file},
        fmt::format("its {:.6g} m over {} vertices make quads of {:.6g} cm, and those must be from {} "
                    "to {} cm; change vertices_per_side, or give quad_cm",
                    width, site.side, quad_cm, kMinQuadCm, kMaxQuadCm));
  }
}

// A grid of another size has its outer vertices where the world's are, and as wide a blur.
Landform LandformOf(Field values, const Square& square, const World& world) {
  const int side = world.site.side;
  const Axis across = square.across.AxisOn(values.width, side);
  const Axis down = square.down.AxisOn(values.height, side);
  const Filter filter = world.source.detail ? Filter::kCubic : Filter::kBilinear;
  return [=, values = std::move(values), smooth_passes = world.source.smooth_passes](const Window& window) {
    const double scale = (side - 1.0) / (window.side - 1);
    const auto passes = static_cast<int>(smooth_passes / (scale * scale));
    const Window wider = window.Grown(passes);
    Field heights = Resampler(values, {across.first, across.step * scale}, {down.first, down.step * scale},
                              wider.area, filter)
                        .ReadAll();
    Smooth(heights, passes);
    Crop(heights, wider, window);
    return heights;
  };
}

}  // namespace

void ImportHeights(Heightmap heightmap, const std::string& file, Brief& brief, Problems& problems) {
  World& world = brief.world;
  const int side = world.site.side;
  const Square square = CentredSquare(heightmap, side);
  if (square.spacing_m > 0) FitToGround(square.spacing_m, file, world, problems);
  if (problems.has_errors()) return;
  Field& values = heightmap.values;
  values = CroppedToSquare(std::move(values), square, world.source.flip_y);
  const auto cells = static_cast<int64_t>(values.cells.size());
  const int64_t voids = std::ranges::count_if(values.cells, [](float value) { return std::isnan(value); });
  if (voids == cells) {
    problems.Error("bad-heightmap", {file},
                   "the square at its centre holds only voids; crop it to where its heights are");
    return;
  }
  if (voids > 0) {
    problems.Warning(
        "voids-filled", {file},
        fmt::format(
            "{} of its {} cells in use ({:.3g}%) had no height, and were filled from their surroundings",
            voids, cells, 100.0 * static_cast<double>(voids) / static_cast<double>(cells)));
    FillVoids(values);
  }
  WarnOfGuesses(heightmap, file, problems);

  const Elevations meaning = MeaningOf(heightmap, file, world, problems);
  for (float& value : values.cells) value = static_cast<float>(meaning.min + value * meaning.span());
  const auto file_side = static_cast<int>(std::lround(std::min(square.across.length, square.down.length)));
  if (world.source.detail && file_side < side) brief.file_side = std::max(file_side, 2);
  brief.landform = LandformOf(std::move(values), square, world);
}

}  // namespace kiln::terrain
