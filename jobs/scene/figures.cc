#include "jobs/scene/figures.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/sprite/clip_index.h"
#include "formats/sprite/reader.h"
#include "formats/sprite/rules.h"
#include "image/color.h"
#include "render/bake/ground.h"

namespace kiln::scene {
namespace {

std::optional<FigureFiles> FindClip(const InputTree& inputs, const std::string& index,
                                    const std::string& wanted, const Place& place, Problems& problems) {
  const std::optional<std::string> text = inputs.Read(index, problems);
  const auto document = text ? JsonDocument::Parse(*text, index, problems) : nullptr;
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

std::string NameOf(const Projection& projection) {
  return fmt::format("tiles of {}x{}", projection.tile_width, projection.tile_height);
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
    KILN_RETURN_IF_ERROR(
        on_progress(static_cast<double>(figure.steps.size()) / static_cast<double>(files.steps.size())));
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
  if (!projection_) projection_ = figure.first().projection;
  if (figure.first().projection != *projection_) {
    problems_.Error("mixed-projections", place,
                    fmt::format("this sprite is for {}, but the scene's first is for {}; bake all with one "
                                "--projection and --tile",
                                NameOf(figure.first().projection), NameOf(*projection_)));
  }
  return figure;
}

void CheckDemand(const Requirement& demand, const Figure& figure, Problems& problems) {
  if (figure.steps.empty()) return;
  const Sprite& sprite = figure.first();
  if (demand.kind == Requirement::kVariant && demand.variant >= sprite.variants) {
    problems.Error("out-of-range", demand.place,
                   fmt::format("the sprite has {}, numbered from 0", CountOf(sprite.variants, "variant")));
  } else if (demand.kind == Requirement::kFacing && sprite.frames == sprite.variants) {
    problems.Warning("no-facings", demand.place, "the sprite faces only south; bake it with --frames 4 or 8");
  } else if (demand.kind == Requirement::kTwin && !figure.steps.front().bare) {
    problems.Warning("no-twin", demand.place,
                     "the sprite has no bare twin, so it is drawn whole; bake it with --bare");
  }
}

Figure PlainGround(const glm::vec3& color, const Projection& projection) {
  const Rect cell = CellWindow(projection);
  Sprite tile{{.projection = projection, .anchor = {-cell.x, -cell.y}, .height_range = 1e-3, .ground = true},
              {cell.width, cell.height}};
  for (int y = cell.y; y < cell.bottom(); ++y) {
    for (int x = cell.x; x < cell.right(); ++x) {
      if (!IsInCell(projection, x, y)) continue;
      const float shade = IsInCell(projection, x, y - 1) ? 1 : 0.8F;
      tile.texels.at(x - cell.x, y - cell.y) = {
          .albedo = EncodeSrgb(color * shade), .normal = {128, 128, 255, 255}, .material = {0, 255, 0, 255}};
    }
  }
  return {{{std::move(tile)}}};
}

}  // namespace kiln::scene
