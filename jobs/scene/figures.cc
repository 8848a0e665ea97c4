#include "jobs/scene/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/sprite/clip_index.h"
#include "formats/sprite/layer_index.h"
#include "formats/sprite/reader.h"
#include "formats/sprite/rules.h"
#include "formats/sprite/views.h"
#include "image/color.h"
#include "image/oklab.h"
#include "jobs/kit/job.h"
#include "render/bake/ground.h"
#include "render/bake/tints.h"
#include "render/pixel/ramps.h"

namespace kiln::scene {
namespace {

// Finds the steps of one sprite, which is a body or a layer.
std::optional<FigureFiles> FindSteps(const InputTree& inputs, const std::string& folder,
                                     const std::string& wanted, const Place& place, Problems& problems) {
  const std::string index = JoinPath(folder, "clips.json");
  if (!inputs.Contains(index)) {
    if (wanted.empty() || wanted == "*") return FigureFiles{{{{folder}}}};
    problems.Error("unknown-clip", place,
                   fmt::format("this sprite has no clips, so none is \"{}\"; bake it with --clip",
                               Printable(wanted, 100)));
    return std::nullopt;
  }
  FigureFiles files{.indexes = {index}};
  std::vector<std::string> names;
  for (const IndexedClip& clip : ClipsIn(inputs, folder, problems)) {
    names.push_back(clip.name);
    const bool matches =
        wanted.empty() || MatchesGlob(wanted, clip.name) || MatchesGlob("*|" + wanted, clip.name);
    if (wanted != "*" && !(matches && files.steps.empty())) continue;
    files.loops = clip.loops || wanted == "*";
    for (size_t step = 0; step < clip.folders.size(); ++step)
      files.steps.push_back({{clip.folders[step]}, clip.SecondsOf(step)});
  }
  if (!files.steps.empty()) return files;
  if (!names.empty())
    problems.Error(
        "unknown-clip", place,
        fmt::format("this sprite has no clip \"{}\"; it has {}", Printable(wanted, 100), JoinNames(names)));
  return std::nullopt;
}

std::optional<Attire> FindAttire(const InputTree& inputs, const std::string& index_path,
                                 const FigureName& name, Problems& problems) {
  if (name.wears.empty()) return Attire();
  const auto document = inputs.Contains(index_path) ? ReadJson(index_path, inputs, problems) : nullptr;
  const LayerIndex index = document ? ReadLayerIndex(document->root()) : LayerIndex();
  const std::vector<std::string> known = index.Names();
  for (const std::string& worn : name.wears) {
    if (std::ranges::count(known, worn) > 0) continue;
    problems.Error("unknown-layer", name.wear_place,
                   fmt::format("this sprite has no outfit, layer or skin \"{}\"; {}", Printable(worn, 100),
                               known.empty() ? "bake it with --layer" : "it has " + JoinNames(known)));
    return std::nullopt;
  }
  return index.Wear(name.wears);
}

void ApplyTint(SpriteTint tint, Sprite& sprite) {
  const auto own = std::ranges::find(sprite.tints, tint.name, &SpriteTint::name);
  if (own != sprite.tints.end() && sprite.is_pixel_art)
    tint.ramp = pixel::IdealRamp(pixel::RegionOfColors({&tint.color, 1}),
                                 {std::max(static_cast<int>(own->ramp.size()) - 2, 1)});
  Recolor(tint, sprite);
}

SetMember PutTogether(std::span<const SetMember> pieces) {
  std::vector<const Sprite*> sprites;
  std::vector<const Sprite*> twins;
  for (const SetMember& piece : pieces) {
    sprites.push_back(&piece.sprite);
    twins.push_back(piece.bare ? &*piece.bare : &piece.sprite);
  }
  return {Dress(sprites), pieces.front().bare ? std::optional(Dress(twins)) : std::nullopt};
}

std::optional<SetMember> FlippedStep(const SetMember& step, const FigureName& name, Problems& problems) {
  if (CanFlip(step.sprite, name.flip))
    return SetMember{Flipped(step.sprite, name.flip),
                     step.bare ? std::optional(Flipped(*step.bare, name.flip)) : std::nullopt};
  problems.Error("bad-value", name.flip_place,
                 step.sprite.ground ? "this tile is wider than high, so it can be flipped but not turned"
                                    : "only ground can be turned or flipped upside down; flip this sprite "
                                      "horizontally, or use another facing");
  return std::nullopt;
}

}  // namespace

std::optional<FigureFiles> FindFigure(const InputTree& inputs, const std::string& folder,
                                      const FigureName& name, Problems& problems) {
  const std::string index = JoinPath(folder, kLayerIndex);
  const std::optional<Attire> attire = FindAttire(inputs, index, name, problems);
  if (!attire) return std::nullopt;
  std::optional<FigureFiles> files;
  for (const std::string& piece : attire->Folders()) {
    const std::optional<FigureFiles> own =
        FindSteps(inputs, JoinPath(folder, piece), name.clip, name.clip_place, problems);
    if (!own) return std::nullopt;
    if (!files) {
      files = own;
    } else if (own->steps.size() == files->steps.size()) {
      for (size_t i = 0; i < own->steps.size(); ++i)
        files->steps[i].folders.push_back(own->steps[i].folders.front());
      files->indexes.insert(files->indexes.end(), own->indexes.begin(), own->indexes.end());
    } else {
      problems.Error("bad-layer", name.wear_place,
                     piece + " has other steps than the body; bake them together");
      return std::nullopt;
    }
  }
  if (files && !name.wears.empty()) files->indexes.push_back(index);
  return files;
}

std::optional<SetMember> FigureLoader::ReadStep(const FigureFiles::Step& step, const FigureName& name,
                                                std::set<std::string>& tints) {
  std::vector<SetMember> pieces;
  for (const std::string& folder : step.folders) {
    std::optional<SetMember> piece = ReadSprite(inputs_, folder, problems_);
    if (!piece) return std::nullopt;
    pieces.push_back(*std::move(piece));
    if (!CanDress(pieces.front().sprite, pieces.back().sprite)) {
      problems_.Error("bad-layer", {JoinPath(folder, "sprite.json")},
                      "it has other facings, style or view than its body; bake them together");
      return std::nullopt;
    }
  }
  for (Sprite* sprite : SpritesOf(pieces)) {
    for (const SpriteTint& own : sprite->tints) tints.insert(own.name);
    for (const SpriteTint& tint : name.tints) ApplyTint(tint, *sprite);
  }
  SetMember whole = pieces.size() == 1 ? std::move(pieces.front()) : PutTogether(pieces);
  return name.flip == Flip() ? std::move(whole) : FlippedStep(whole, name, problems_);
}

absl::StatusOr<Figure> FigureLoader::Load(const FigureFiles& files, const FigureName& name,
                                          const ProgressCallback& on_progress) {
  const Place& place = name.place;
  Figure figure{.loops = files.loops, .is_mirrored = name.flip.horizontal};
  std::set<std::string> tints;
  double seconds = 0;
  for (const FigureFiles::Step& step : files.steps) {
    KILN_RETURN_IF_ERROR(on_progress(Fraction(figure.steps.size(), files.steps.size())));
    if (texels_ > limits::kSceneTexels) break;
    std::optional<SetMember> read = ReadStep(step, name, tints);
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
          "bad-clips", {JoinPath(step.folders.front(), "sprite.json")},
          fmt::format("it differs from the clip's first step in {}; bake the clips again", JoinNames(keys)));
    }
  }
  if (figure.steps.empty()) return figure;
  for (const SpriteTint& tint : name.tints) {
    if (tints.contains(tint.name)) continue;
    problems_.Error(
        "unknown-tint", name.tint_place,
        fmt::format("neither this sprite nor what it wears has a tint \"{}\"; {}", Printable(tint.name, 100),
                    tints.empty() ? "bake it with --tint"
                                  : "they have " + JoinNames(std::vector(tints.begin(), tints.end()))));
  }
  const Projection& own = figure.first().projection;
  if (own.yaw != Projection::kDiagonalYaw || !own.HeightGivesPosition() ||
      own.Pitch() > Projection::kSteepestPitch) {
    problems_.Error("bad-value", place,
                    fmt::format("a scene is seen at a yaw of 45 and a pitch of 10 to {} degrees, and this "
                                "sprite is not; bake it with another --projection",
                                Projection::kSteepestPitch));
    return Figure();
  }
  if (!projection_) projection_ = figure.first().projection;
  if (figure.first().projection != *projection_) {
    problems_.Error(
        "mixed-projections", place,
        fmt::format("this sprite is for {}, but the scene's first is for {}; bake all with one "
                    "--projection and --tile",
                    DescribeProjection(figure.first().projection), DescribeProjection(*projection_)));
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
