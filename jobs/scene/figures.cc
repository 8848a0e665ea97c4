#include "jobs/scene/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/sprite/clip_index.h"
#include "formats/sprite/reader.h"
#include "formats/sprite/rules.h"
#include "image/color.h"
#include "image/oklab.h"
#include "jobs/kit/job.h"
#include "render/bake/ground.h"
#include "render/pixel/ramps.h"

namespace kiln::scene {
namespace {

std::optional<FigureFiles> FindClip(const InputTree& inputs, const std::string& index,
                                    const std::string& wanted, const Place& place, Problems& problems) {
  const auto document = ReadJson(index, inputs, problems);
  if (!document) return std::nullopt;
  FigureFiles files;
  std::vector<std::string> names;
  for (const IndexedClip& clip : ReadClipIndex(document->root())) {
    names.push_back(clip.name);
    const bool matches =
        wanted.empty() || MatchesGlob(wanted, clip.name) || MatchesGlob("*|" + wanted, clip.name);
    if (wanted != "*" && !(matches && files.steps.empty())) continue;
    files.loops = clip.loops || wanted == "*";
    for (const std::string& step : clip.folders)
      files.steps.push_back({JoinPath(FolderOf(index), step), clip.step_seconds});
  }
  if (!files.steps.empty()) return files;
  problems.Error(
      "unknown-clip", place,
      fmt::format("this sprite has no clip \"{}\"; it has {}", Printable(wanted, 100), JoinNames(names)));
  return std::nullopt;
}

// A scene measures much by the texels in a unit of height, which vanish from straight above.
constexpr double kSteepestPitch = 70;

std::string NameOf(const Projection& projection) {
  return fmt::format("tiles of {:g}x{:g}", projection.tile_width, projection.tile_height);
}

}  // namespace

std::optional<FigureFiles> FindFigure(const InputTree& inputs, const std::string& folder,
                                      const std::string& clip, const Place& place, Problems& problems) {
  if (const std::string index = JoinPath(folder, "clips.json"); inputs.Contains(index)) {
    return FindClip(inputs, index, clip, place, problems);
  }
  if (clip.empty() || clip == "*") return FigureFiles{{{folder}}};
  problems.Error(
      "unknown-clip", place,
      fmt::format("this sprite has no clips, so none is \"{}\"; bake it with --clip", Printable(clip, 100)));
  return std::nullopt;
}

absl::StatusOr<Figure> FigureLoader::Load(const FigureFiles& files, const Place& place,
                                          const ProgressCallback& on_progress) {
  Figure figure{.loops = files.loops};
  double seconds = 0;
  for (const FigureFiles::Step& step : files.steps) {
    KILN_RETURN_IF_ERROR(on_progress(Fraction(figure.steps.size(), files.steps.size())));
    if (texels_ > limits::kSceneTexels) break;
    std::optional<SetMember> read = ReadSprite(inputs_, step.folder, problems_);
    if (!read) break;
    texels_ += std::ssize(read->sprite.texels.cells) * (read->bare ? 2 : 1);
    if (texels_ > limits::kSceneTexels) {
      problems_.Error("too-large", place,
                      fmt::format("with this, the sprites have over {} texels; use fewer or smaller ones",
                                  limits::kSceneTexels));
    }
    figure.steps.push_back({std::move(read->sprite), std::move(read->bare), seconds += step.seconds});
    if (const std::vector<std::string> keys = UnsharedKeys(figure.first(), figure.steps.back().sprite);
        !keys.empty()) {
      problems_.Error(
          "bad-clips", {JoinPath(step.folder, "sprite.json")},
          fmt::format("it differs from the clip's first step in {}; bake the clips again", JoinNames(keys)));
    }
  }
  if (figure.steps.empty()) return figure;
  const Projection& own = figure.first().projection;
  if (own.yaw != Projection::kDiagonalYaw || !own.HeightGivesPosition() || own.Pitch() > kSteepestPitch) {
    problems_.Error("bad-value", place,
                    fmt::format("a scene is seen at a yaw of 45 and a pitch of 10 to {} degrees, and this "
                                "sprite is not; bake it with another --projection",
                                kSteepestPitch));
    return Figure();
  }
  if (!projection_) projection_ = figure.first().projection;
  if (figure.first().projection != *projection_) {
    problems_.Error("mixed-projections", place,
                    fmt::format("this sprite is for {}, but the scene's first is for {}; bake all with one "
                                "--projection and --tile",
                                NameOf(figure.first().projection), NameOf(*projection_)));
  }
  return figure;
}

void CheckRequirement(const Requirement& need, const Figure& figure, Problems& problems) {
  if (figure.steps.empty()) return;
  const Sprite& sprite = figure.first();
  if (need.kind == Requirement::kVariant && need.variant >= sprite.variants) {
    problems.Error("out-of-range", need.place,
                   fmt::format("the sprite has {}, numbered from 0", CountOf(sprite.variants, "variant")));
  } else if (need.kind == Requirement::kFacing && sprite.frames == sprite.variants) {
    problems.Warning("no-facings", need.place, "the sprite faces only south; bake it with --frames 4 or 8");
  } else if (need.kind == Requirement::kTwin && !figure.steps.front().bare) {
    problems.Warning("no-twin", need.place,
                     "the sprite has no bare twin, so it is drawn whole; bake it with --bare");
  }
}

std::vector<Rgba> PaletteOfFigures(std::span<const Figure> figures, Problems& problems) {
  std::map<uint32_t, float> counts;
  for (const Figure& figure : figures) {
    for (const Figure::Step& step : figure.steps) {
      for (const SpriteTexel& texel : step.sprite.texels.cells) {
        if (texel.lit.a == 0) continue;
        ++counts[std::bit_cast<uint32_t>(texel.lit)];
        ++counts[std::bit_cast<uint32_t>(texel.albedo)];
      }
    }
  }
  if (counts.empty())
    problems.Error(
        "bad-palette", {},
        "none of the scene's sprites is pixel art; bake them with --style pixel, or give --palette");
  pixel::PaletteWishes wishes;
  for (const auto& [bits, count] : counts) {
    const auto color = std::bit_cast<Rgba>(bits);
    counts.size() <= pixel::kMaxPaletteColors ? wishes.fixed.push_back(color)
                                              : wishes.swatches.push_back({{ToOklab(color), 0}, count});
  }
  return pixel::MakePalette(wishes, pixel::kMaxPaletteColors);
}

Figure PlainGround(const glm::vec3& color, const Projection& projection) {
  // Tiles that are not of whole texels overlap by one, or there would be cracks between them.
  const int overlap = projection.HasWholeTiles() ? 0 : 1;
  const Rect cell = CellWindow(projection).Grown(overlap);
  Sprite tile{{.projection = projection, .anchor = {-cell.x, -cell.y}, .height_range = 1e-3, .ground = true},
              {cell.width, cell.height}};
  for (int y = cell.y; y < cell.bottom(); ++y) {
    for (int x = cell.x; x < cell.right(); ++x) {
      if (!IsInCell(projection, x, y - overlap) && !IsInCell(projection, x, y + overlap) &&
          !IsInCell(projection, x, y))
        continue;
      const float shade = IsInCell(projection, x, y - 1) ? 1 : 0.8F;
      tile.texels.at(x - cell.x, y - cell.y) = {
          .albedo = EncodeSrgb(color * shade), .normal = {128, 128, 255, 255}, .material = {0, 255, 0, 255}};
    }
  }
  return {{{std::move(tile)}}};
}

Scene Turntable(Figure figure, bool with_floor) {
  constexpr glm::vec3 kFloor(0.10F, 0.115F, 0.14F);
  const Sprite& sprite = figure.first();
  const Projection projection = sprite.projection;
  const Rect window = sprite.Window();
  const double radius = std::max(-window.x, window.right()) / projection.px_per_unit + 1.2;
  const double height = 0.6 * sprite.height_range + 0.7;
  const auto range = static_cast<float>(2.2 * (radius + height));

  // The day is dimmed, so that the lamp shows against it.
  Scene scene{.sunlight = 0.4F, .skylight = 0.5F, .spill = 0.05F};
  scene.camera.points = {projection.ToGame({0, window.y + window.height / 2}, 0)};
  scene.lamps = {{.route = {.points = {{0, 0, height}}, .circle = radius, .seconds = 4.5},
                  .color = {1, 0.72F, 0.42F},
                  .intensity = static_cast<float>(2.2 + 0.8 * radius * radius),
                  .range = range,
                  .size = 0}};
  if (with_floor) {
    // A small second light marks where the first is.
    scene.lamps.push_back({.route = scene.lamps[0].route,
                           .color = {1, 0.8F, 0.5F},
                           .intensity = 1,
                           .range = 1.2F,
                           .glow = 16,
                           .shadows = false});
  }
  if (sprite.ground) {
    scene.ground = {{0}};
  } else {
    scene.placements = {{.variant = 0, .spin_seconds = Route().seconds}};
    if (with_floor) scene.ground = {{1}};
  }
  scene.figures.push_back(std::move(figure));
  scene.figures.push_back(PlainGround(kFloor, projection));
  return scene;
}

}  // namespace kiln::scene
