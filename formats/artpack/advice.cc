#include "formats/artpack/advice.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "image/color.h"

namespace kiln::art {
namespace {

int Difference(Rgba a, Rgba b) { return std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b); }

// `steps` has the difference between each line and the one before, of which the first is across the edge. A
// seam is a step that stands out from all within the picture, so a joint between planks is none.
bool HasSeam(const std::vector<int64_t>& steps, int line_length) {
  if (steps.size() < 3) return false;
  const auto greatest_within = static_cast<double>(*std::max_element(steps.begin() + 1, steps.end()));
  return static_cast<double>(steps[0]) > 1.15 * greatest_within + 3 * line_length;
}

bool Tiles(const Image& picture) {
  std::vector<int64_t> across(picture.width);
  std::vector<int64_t> down(picture.height);
  for (int y = 0, above = picture.height - 1; y < picture.height; above = y++) {
    for (int x = 0, left = picture.width - 1; x < picture.width; left = x++) {
      across[x] += Difference(picture.at(x, y), picture.at(left, y));
      down[y] += Difference(picture.at(x, y), picture.at(x, above));
    }
  }
  return !HasSeam(across, picture.height) && !HasSeam(down, picture.width);
}

// Most texels are unit vectors that point out, and on the whole they do not lean. Blue may also be blank.
bool HoldsNormals(const Image& picture) {
  const bool is_blue_blank = std::ranges::all_of(picture.cells, [](Rgba texel) { return texel.b == 0; });
  glm::dvec2 lean(0);
  size_t sound = 0;
  for (const Rgba& texel : picture.cells) {
    const glm::vec3 normal = DecodeLinear(texel) * 2.0F - 1.0F;
    lean += glm::dvec2(normal);
    const float square =
        is_blue_blank ? glm::dot(glm::vec2(normal), glm::vec2(normal)) : glm::dot(normal, normal);
    sound += square < 1.5F && (is_blue_blank || (square > 0.6F && normal.z > -0.05F)) ? 1 : 0;
  }
  const auto count = static_cast<double>(picture.cells.size());
  return static_cast<double>(sound) > 0.8 * count && glm::length(lean) < 0.4 * count;
}

void AdviseOnNormals(const NamedFile& file, const PictureFacts& picture, Problems& problems) {
  if (picture.holds_normals) return;
  problems.Warning(
      "not-normals", file.named_at,
      fmt::format("\"{}\" does not look like a tangent-space normal map, which is mostly pale blue; "
                  "check that it is not heights, colours, or views in a level with no `views`",
                  Printable(file.path, 300)));
}

void AdviseOnOrigin(const Level& level, const Box& bounds, Problems& problems) {
  const glm::dvec3 size = bounds.size();
  const double longest = std::max({size.x, size.y, size.z});
  const glm::dvec3 gap = glm::clamp(glm::dvec3(0), bounds.low, bounds.high);
  // Roots and stones are often sunk a little.
  if (std::hypot(gap.x, gap.z) <= 0.1 * longest &&
      std::abs(bounds.low.y) <= std::max(0.35 * size.y, 0.1 * longest))
    return;
  problems.Warning(
      "far-from-origin", level.file.named_at,
      fmt::format("the origin of \"{}\" is {:.3g} m from its foot, so it will float, sink or stand aside; "
                  "move the model onto its origin",
                  Printable(level.file.path, 300), glm::length(bounds.Foot())));
}

void MeasureJoins(const Image& picture, PictureFacts& facts) {
  const auto is_covered = [&](int x, int y) { return picture.at(x, y).a >= 128; };
  facts.joins_across.resize(picture.width);
  facts.joins_down.resize(picture.height);
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      if (!is_covered(x, y)) continue;
      if (x > 0 && is_covered(x - 1, y)) facts.joins_across[x] += 1.0F / static_cast<float>(picture.height);
      if (y > 0 && is_covered(x, y - 1)) facts.joins_down[y] += 1.0F / static_cast<float>(picture.width);
    }
  }
}

// A tile's sides are rounded, so it may be outside the shapes that are expected by this factor.
constexpr double kTileRounding = 1.25;

// One way to cut a sheet of views into tiles.
struct SheetGrid {
  SheetGrid(const PictureFacts& picture, int views, int columns)
      : sheet(&picture), tiles(columns, (views + columns - 1) / columns) {}

  bool IsEven() const { return sheet->size % tiles == glm::ivec2(0); }
  glm::ivec2 TileSize() const { return sheet->size / tiles; }

  // Bakers give a tile the quad's shape, a square's, or one between. Returns the factor by which it misses.
  double Misfit(double quad_aspect) const {
    const double aspect = static_cast<double>(TileSize().x) / TileSize().y;
    return std::max({1.0, aspect / std::max(quad_aspect, 1.0), std::min(quad_aspect, 1.0) / aspect});
  }

  // Returns the greatest share of an edge between tiles that runs through what is drawn.
  float WorstCut() const {
    float worst = 0;
    for (int i = 1; i < tiles.x; ++i)
      worst = std::max(worst, sheet->joins_across[static_cast<size_t>(i) * TileSize().x]);
    for (int i = 1; i < tiles.y; ++i)
      worst = std::max(worst, sheet->joins_down[static_cast<size_t>(i) * TileSize().y]);
    return worst;
  }

  const PictureFacts* sheet;
  glm::ivec2 tiles;
};

// Returns the grid that cuts through the least, among those whose tiles have a likely shape.
std::optional<SheetGrid> BestGrid(const std::vector<SheetGrid>& grids, double quad_aspect) {
  std::optional<SheetGrid> best;
  for (const SheetGrid& grid : grids) {
    if (!grid.IsEven() || grid.Misfit(quad_aspect) > kTileRounding) continue;
    if (!best || grid.WorstCut() < best->WorstCut()) best = grid;
  }
  return best;
}

// Returns the advice for a sheet that no number of columns fits, which means its number of views is wrong.
std::string AdviceOnViews(const SheetGrid& given, double quad_aspect) {
  const int columns = given.tiles.x;
  std::vector<SheetGrid> grids;
  for (int rows = 1; rows <= given.sheet->size.y; ++rows)
    grids.emplace_back(*given.sheet, rows * columns, columns);
  const std::optional<SheetGrid> best = BestGrid(grids, quad_aspect);
  if (!best) return "correct views and columns";
  return fmt::format("if its last row is full, it looks like views = {}", best->tiles.y * columns);
}

// A sheet of 8 by 2 views divides just as evenly into 4 by 4, so its shape and gaps must tell which it is.
void AdviseOnColumns(const Level& level, const SheetGrid& given, double quad_aspect, const std::string& path,
                     Problems& problems) {
  std::vector<SheetGrid> grids;
  for (int columns = 1; columns <= std::min(level.views, given.sheet->size.x); ++columns)
    grids.emplace_back(*given.sheet, level.views, columns);
  const std::optional<SheetGrid> best = BestGrid(grids, quad_aspect);
  const double misfit = given.Misfit(quad_aspect);
  if (misfit <= kTileRounding && (!best || given.WorstCut() <= 4 * best->WorstCut() + 0.05)) return;
  problems.Warning(
      "wrong-columns", level.file.named_at,
      fmt::format("\"{}\" is {}x{}, and {} columns cut it into tiles of {}x{}, which {}; {}",
                  Printable(path, 300), given.sheet->size.x, given.sheet->size.y, level.columns,
                  given.TileSize().x, given.TileSize().y,
                  misfit > kTileRounding ? "are not of the quad's shape" : "run through its views",
                  best ? fmt::format("it looks like columns = {}", best->tiles.x)
                       : AdviceOnViews(given, quad_aspect)));
}

}  // namespace

PictureFacts PictureFacts::Of(const Image& picture) {
  PictureFacts facts{.size = {picture.width, picture.height},
                     .tiles = Tiles(picture),
                     .holds_normals = HoldsNormals(picture)};
  MeasureJoins(picture, facts);
  return facts;
}

void AdviseOnSurfaceMap(const SurfaceEntry& surface, int map, const PictureFacts& picture,
                        Problems& problems) {
  const NamedFile& file = surface.maps[map];
  if (map == kNormal) AdviseOnNormals(file, picture, problems);
  if (!surface.is_ground()) return;
  if (picture.size.x != picture.size.y) {
    problems.Warning("not-square", file.named_at,
                     fmt::format("\"{}\" is {}x{}, and will be stretched; make it square",
                                 Printable(file.path, 300), picture.size.x, picture.size.y));
  }
  if (!picture.tiles) {
    problems.Warning("not-tiling", file.named_at,
                     fmt::format("\"{}\" shows a seam where it repeats; make its opposite edges meet",
                                 Printable(file.path, 300)));
  }
}

void AdviseOnModelPicture(const Level& level, const Box& bounds, const PictureUse& use,
                          const PictureFacts& picture, Problems& problems) {
  const std::string& path = use.recipe.paths[kBaseColor];
  if (level.views == 0) {
    if (use.is_normal) AdviseOnNormals({path, use.named_at}, picture, problems);
    return;
  }
  const SheetGrid grid(picture, level.views, level.columns);
  if (grid.IsEven()) {
    const glm::dvec3 quad = bounds.size();
    // Only the colour's alpha is coverage.
    if (use.recipe.is_color && quad.x > 0 && quad.y > 0)
      AdviseOnColumns(level, grid, quad.x / quad.y, path, problems);
    return;
  }
  problems.Warning(
      "uneven-views", level.file.named_at,
      fmt::format("\"{}\" is {}x{}, which does not divide into {} columns and {} rows; correct views and "
                  "columns, or bake it with `kiln views`",
                  Printable(path, 300), picture.size.x, picture.size.y, grid.tiles.x, grid.tiles.y));
}

void AdviseOnLevels(const ModelEntry& model, const std::vector<LevelFacts>& levels, Problems& problems) {
  size_t before = SIZE_MAX;
  for (size_t i = 0; i < levels.size(); ++i) {
    const Level& level = model.levels[i];
    const size_t triangles = levels[i].triangles;
    if (triangles == 0) {
      problems.Warning("empty-model", level.file.named_at,
                       "this level's scene has no triangles; export it again");
      continue;
    }
    if (level.views > 0 && (triangles != 2 || levels[i].pictures.empty())) {
      problems.Warning(
          "not-views", level.file.named_at,
          "a level of views is one quad with pictures, and this is not; bake one with `kiln views`");
    }
    if (i == 0) AdviseOnOrigin(level, levels[i].bounds, problems);
    if (triangles > before) {
      problems.Warning(
          "heavier-level", level.file.named_at,
          fmt::format("this level has {} triangles, and the one before it only {}; simplify it, or swap them",
                      triangles, before));
    }
    if (level.views == 0 && !level.shadows_only) before = triangles;
  }
}

}  // namespace kiln::art
