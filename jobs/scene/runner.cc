// Finds a scene's sprites, loads them and films them.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/palette/palette_file.h"
#include "formats/sheet/loader.h"
#include "formats/sprite/layer_index.h"
#include "formats/sprite/writer.h"
#include "formats/tiled/map_reader.h"
#include "jobs/kit/job.h"
#include "jobs/kit/options.h"
#include "jobs/kit/recording/recorder.h"
#include "jobs/planned_outputs.h"
#include "jobs/scene/figures.h"
#include "jobs/scene/sheets.h"
#include "kiln/v1/scene.pb.h"
#include "render/scene/scene_movie.h"

namespace kiln::scene {
namespace {

using Job = v1::SceneJob;

// The share of a task that loading takes.
constexpr double kLoading = 0.05;

// A scene file, with the paths that its sprites and sheets were found at.
struct ResolvedScene {
  SceneFile file;
  // One for each of the file's figures. Plain ground, and a sprite that was not found, have no steps.
  std::vector<FigureFiles> figures;
  // The path of each sprite.json or clips.json that a name led to.
  std::vector<std::string> descriptions;
  std::vector<SheetFiles> sheets;
};

// Returns the file from which the job's sprites are references. It need not exist.
std::string SpritesBeside(const Job& job) {
  return job.has_sprites_folder() ? JoinPath(job.sprites_folder(), "scene") : job.scene();
}

// Reads the job's scene.json or map. The other files that a map leads to are added to `linked`.
std::optional<SceneFile> ReadSubject(const Job& job, const InputTree& inputs, Problems& problems,
                                     std::vector<std::string>* linked = nullptr) {
  const auto read = [&](const Place& from, std::string_view reference, Problems& found) {
    const std::optional<InputTree::Resolved> file = inputs.Resolve(from.file, reference);
    if (file && linked != nullptr) linked->push_back(file->path);
    std::optional<std::string> bytes = inputs.ReadReference(from, reference, found);
    return file && bytes ? std::optional(tiled::LinkedFile{file->path, *std::move(bytes)}) : std::nullopt;
  };
  const tiled::MapFiles files{read,
                              job.has_sprites_folder() ? std::optional(SpritesBeside(job)) : std::nullopt};
  const std::optional<std::string> text = inputs.Read(job.scene(), problems);
  return text ? tiled::ReadMapOrScene(*text, job.scene(), files, problems) : std::nullopt;
}

Job JobFor(const std::string& scene) {
  Job job;
  job.set_scene(scene);
  return job;
}

std::optional<ResolvedScene> ResolveSprite(const Job& job, const InputTree& inputs, Problems& problems) {
  const std::string& folder = job.sprite();
  const Place place{folder.empty() ? "." : folder};
  if (!inputs.Contains(JoinPath(folder, "sprite.json")) && !inputs.Contains(JoinPath(folder, "clips.json"))) {
    problems.Error("missing-file", place,
                   "this folder has no sprite.json or clips.json; name one that `kiln bake` made");
    return std::nullopt;
  }
  const FigureName name{.clip = "*",
                        .place = place,
                        .clip_place = place,
                        .wears = {job.wear().begin(), job.wear().end()},
                        .wear_place = place};
  std::optional<FigureFiles> files = FindFigure(inputs, folder, name, problems);
  return files ? std::optional(ResolvedScene{{.figures = {name}}, {*std::move(files)}}) : std::nullopt;
}

// Finds a figure's sprite in the folders where it may be. Returns nothing if it is in none of them.
std::optional<FigureFiles> FindSprite(const Job& job, const FigureName& name, const InputTree& inputs,
                                      ResolvedScene& resolved, Problems& problems) {
  const std::string from = SpritesBeside(job);
  for (const std::string& folder :
       SpriteFolders(job.has_sprites_folder() ? "" : resolved.file.folder, name.sprite)) {
    for (const char* file : {"/clips.json", "/sprite.json"}) {
      const std::optional<InputTree::Resolved> found = inputs.Resolve(from, folder + file);
      if (!found) continue;
      resolved.descriptions.push_back(found->path);
      return FindFigure(inputs, std::string(FolderOf(found->path)), name, problems).value_or(FigureFiles());
    }
  }
  return std::nullopt;
}

// Reports the missing sprites. If several are missing and none was found, that counts as one mistake.
void ReportMissing(const Job& job, std::span<const FigureName> missing, const ResolvedScene& resolved,
                   Problems& problems) {
  const std::string& folder = resolved.file.folder;
  const std::string where = job.has_sprites_folder() ? "in --sprites"
                            : folder.empty()         ? "beside this file"
                                                     : fmt::format("in \"{}\"", folder);
  std::vector<std::string> names;
  for (const FigureName& name : missing) {
    if (std::ranges::count(names, name.sprite) == 0) names.push_back(name.sprite);
  }
  if (names.size() > 1 && resolved.descriptions.empty()) {
    return problems.Error(
        "missing-file", resolved.file.folder_place,
        fmt::format(
            R"(none of its sprites ({}) is {}; bake them, or say where they are with "folder" or --sprites)",
            JoinNames(names, 3), where));
  }
  for (const FigureName& name : missing) {
    problems.Error(
        "missing-file", name.place,
        fmt::format(
            R"(there is no baked sprite "{}" {}; bake it, or say where it is with "folder" or --sprites)",
            Printable(name.sprite, 300), where));
  }
}

ResolvedScene ResolveFile(const Job& job, SceneFile file, const InputTree& inputs, Problems& problems) {
  ResolvedScene resolved{std::move(file)};
  std::vector<FigureName> missing;
  for (const FigureName& name : resolved.file.figures) {
    const std::optional<FigureFiles> files =
        name.sprite.empty() ? FigureFiles() : FindSprite(job, name, inputs, resolved, problems);
    if (!files) missing.push_back(name);
    resolved.figures.push_back(files.value_or(FigureFiles()));
  }
  ReportMissing(job, missing, resolved, problems);
  resolved.sheets = FindSheets(job.scene(), resolved.file,
                               job.has_sheets_folder() ? std::optional(job.sheets_folder()) : std::nullopt,
                               inputs, problems);
  return resolved;
}

std::optional<ResolvedScene> ResolveJob(const Job& job, const InputTree& inputs, Problems& problems,
                                        std::vector<std::string>* linked = nullptr) {
  if (job.has_sprite()) return ResolveSprite(job, inputs, problems);
  std::optional<SceneFile> file = ReadSubject(job, inputs, problems, linked);
  return file ? std::optional(ResolveFile(job, *std::move(file), inputs, problems)) : std::nullopt;
}

void WarnOfOtherTileSize(const SceneFile& file, const Projection& projection, Problems& problems) {
  const glm::ivec2 baked(std::lround(projection.tile_width), std::lround(projection.tile_height));
  if (file.tile_size.value_or(baked) == baked) return;
  problems.Warning(
      "bad-value", {file.folder_place.file},
      fmt::format("the map's tiles are {}x{} px and its sprites' {}x{}, so it looks different in Tiled; "
                  "each sprite is on its cell all the same",
                  file.tile_size->x, file.tile_size->y, baked.x, baked.y));
}

// Loads the sprites into the scene's figures. A figure without a sprite becomes plain ground.
absl::Status LoadFigures(ResolvedScene& resolved, const InputTree& inputs, Context& context) {
  FigureLoader loader(inputs, context.problems());
  std::vector<Figure>& figures = resolved.file.scene.figures;
  const size_t count = resolved.figures.size();
  for (size_t i = 0; i < count; ++i) {
    const auto on_progress =
        context.Progress(kLoading * Fraction(i, count), kLoading * Fraction(i + 1, count));
    KILN_ASSIGN_OR_RETURN(Figure figure,
                          loader.Load(resolved.figures[i], resolved.file.figures[i], on_progress));
    figures.push_back(std::move(figure));
  }
  for (const Requirement& need : resolved.file.requirements)
    CheckRequirement(need, figures[need.figure], context.problems());
  if (std::ranges::any_of(figures, [](const Figure& figure) { return !figure.steps.empty(); }))
    WarnOfOtherTileSize(resolved.file, loader.projection(), context.problems());
  for (size_t i = 0; i < figures.size(); ++i) {
    if (figures[i].steps.empty())
      figures[i] = PlainGround(resolved.file.figures[i].color, loader.projection());
  }
  return absl::OkStatus();
}

// Loads the scene's sheets, after its figures. If `knows_view` is unset, some sprites are yet to be baked.
void LoadSheets(ResolvedScene& resolved, SheetLoader& loader, bool knows_view, Problems& problems) {
  Scene& scene = resolved.file.scene;
  for (const auto& [folder, name, place] : resolved.sheets) {
    const Sheet* sheet = scene.sheets.emplace_back(loader.Load(folder, name));
    if (sheet != nullptr && knows_view && !scene.figures.empty())
      CheckProjection(*sheet, place, scene.figures.front().first().projection, problems);
  }
}

void HideCrowns(Scene& scene, Problems& problems) {
  for (Placement& placement : scene.placements) placement.bare = true;
  const auto has_twin = [](const Figure& figure) { return figure.steps.front().bare.has_value(); };
  if (std::ranges::any_of(scene.figures, has_twin)) return;
  problems.Warning("no-twin", {}, "--hide-crowns found no sprite with a bare twin; bake them with --bare");
}

void CountContent(const Scene& scene, Context& context) {
  context.Count("sprites_placed", static_cast<double>(scene.placements.size()));
  context.Count("lights", static_cast<double>(scene.lamps.size()));
  for (const Placement& placement : scene.placements)
    context.Count("lights", static_cast<double>(placement.lamps.size()));
}

absl::Status Record(const Job& job, const Scene& scene, const RecordingSettings& settings, Context& context,
                    OutputTree& outputs) {
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const absl::StatusOr<std::unique_ptr<Movie>> movie =
      NewSceneMovie(*device, scene, ScreenOf(settings), static_cast<SceneChannel>(job.show()));
  if (absl::IsOutOfRange(movie.status()))
    return context.Refuse("too-large", {job.scene()},
                          MessageOf(movie.status()) + "; use fewer or smaller ones");
  KILN_RETURN_IF_ERROR(movie.status());
  CountContent(scene, context);
  return RecordMovie(**movie, settings, kLoading, context, outputs);
}

// Returns the files of the job's sprites and sheets, some of which may not exist.
std::vector<std::string> FilesOf(const Job& job, const InputTree& inputs) {
  Problems left_for_the_task;
  std::vector<std::string> files;
  const ResolvedScene resolved = ResolveJob(job, inputs, left_for_the_task, &files).value_or(ResolvedScene());
  files.insert(files.end(), resolved.descriptions.begin(), resolved.descriptions.end());
  for (const FigureFiles& figure : resolved.figures) {
    files.insert(files.end(), figure.indexes.begin(), figure.indexes.end());
    for (const FigureFiles::Step& step : figure.steps) {
      for (const std::string& folder : step.folders) {
        for (const std::string& name : SpriteFileNames()) files.push_back(JoinPath(folder, name));
      }
    }
  }
  for (const auto& [folder, name, place] : resolved.sheets)
    std::ranges::copy(SheetFolder(inputs, folder, left_for_the_task).FilesOf({name}),
                      std::back_inserter(files));
  return files;
}

std::vector<std::string> ListSceneNeeds(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files = PlannedOutputs::FilesFor(path, inputs);
  std::ranges::copy(FilesOf(JobFor(path), inputs), std::back_inserter(files));
  // A batch may film it with sprites or sheets from elsewhere.
  for (const std::string& batch : inputs.Match(path, "*.json")) {
    for (const BatchJob& batch_job : JobsOfBatch(batch, inputs)) {
      for (const BatchJob::Input& folder :
           batch_job.kind == "scene" ? batch_job.option_inputs : std::vector<BatchJob::Input>())
        std::ranges::copy(FilesAt(batch, folder.text, inputs), std::back_inserter(files));
    }
  }
  return files;
}

// Returns whether a sprite will be baked, or lies in the folder that a batch gives as --sprites.
bool IsProvided(const FigureName& name, const std::string& scene, const PlannedOutputs& planned,
                const InputTree& inputs) {
  for (const std::string& folder : SpriteFolders("", name.sprite)) {
    // A twin or a clip's step comes with its sprite.
    const std::string own = folder.substr(0, std::min(folder.find("/bare", 2), folder.find("/clips/", 2)));
    if (planned.WillBake(std::string(FileNameOf(folder))) || planned.WillBake(std::string(FileNameOf(own))))
      return true;
    for (const std::string& elsewhere : planned.FoldersFor("--sprites")) {
      for (const char* file : {"/sprite.json", "/clips.json"}) {
        if (inputs.Resolve(scene, JoinPath(elsewhere, folder + file))) return true;
      }
    }
  }
  return false;
}

// Returns whether a sheet will be packed, or lies in the folder that a batch gives as --sheets.
bool IsProvided(const SheetName& sheet, const std::string& own_folder, const std::string& scene,
                const PlannedOutputs& planned, const InputTree& inputs) {
  const auto holds = [&](const std::string& folder) {
    const std::string reference = ReferenceToSheet(sheet.name, folder);
    return planned.WillWrite(reference) || inputs.Resolve(scene, reference);
  };
  return planned.WillWrite(ReferenceToSheet(sheet.name, own_folder)) ||
         std::ranges::any_of(planned.FoldersFor("--sheets"), holds);
}

// Loads all that recording the scene would. It skips sprites and sheets that are yet to be made, since an
// older bake of one may lack a new clip.
absl::Status ValidateScene(const std::string& path, const InputTree& inputs, Context& context) {
  Problems& problems = context.problems();
  const Job job = JobFor(path);
  std::optional<SceneFile> file = ReadSubject(job, inputs, problems);
  if (!file) return absl::OkStatus();
  const PlannedOutputs planned(path, inputs);
  bool knows_view = true;
  for (FigureName& name : file->figures) {
    if (!IsProvided(name, path, planned, inputs)) continue;
    name.sprite.clear();
    knows_view = false;
  }
  std::erase_if(file->sheets, [&](const SheetName& sheet) {
    return IsProvided(sheet, file->sheet_folder, path, planned, inputs);
  });
  ResolvedScene resolved = ResolveFile(job, *std::move(file), inputs, problems);
  KILN_RETURN_IF_ERROR(LoadFigures(resolved, inputs, context));
  SheetLoader sheets(inputs, problems);
  LoadSheets(resolved, sheets, knows_view, problems);
  return absl::OkStatus();
}

// Counts how often the scene places each sprite. A ground layer counts once.
std::vector<Usage> ListPlacements(const std::string& path, const InputTree& inputs) {
  Problems ignored;
  const std::optional<SceneFile> file = ReadSubject(JobFor(path), inputs, ignored);
  std::vector<Usage> usages;
  if (!file || ignored.has_errors()) return usages;
  for (const FigureName& figure : file->figures) {
    usages.push_back({.sprite = std::string(FileNameOf(WithForwardSlashes(figure.sprite))), .count = 0});
  }
  for (const Placement& placement : file->scene.placements) ++usages[placement.figure].count;
  for (const GroundLayer& layer : file->scene.ground) ++usages[layer.figure].count;
  return usages;
}

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) {
  v1::SceneTask spec;
  *spec.mutable_job() = job;
  std::vector<std::string> files = FilesOf(job, inputs);
  files.insert(files.end(), {job.scene(), job.palette(), JoinPath(job.sprite(), "sprite.json")});
  // The task reports what is wrong with a figure, for which it needs the indexes of one that was not found.
  for (const std::string& file : inputs.FilesBelow("")) {
    if (FileNameOf(file) == kLayerIndex || FileNameOf(file) == "clips.json") files.push_back(file);
  }
  AssignInputs(files, inputs, AddTask(job.recording().name(), spec, plan));
  return absl::OkStatus();
}

absl::Status RunTask(const v1::SceneTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  const Job& job = task.job();
  Problems& problems = context.problems();
  const std::optional<RecordingSettings> settings = ReadRecording(job.recording(), problems);
  std::optional<ResolvedScene> resolved = ResolveJob(job, inputs, problems);
  if (!settings || !resolved) return absl::OkStatus();
  KILN_RETURN_IF_ERROR(LoadFigures(*resolved, inputs, context));
  Scene& scene = resolved->file.scene;
  SheetLoader sheets(inputs, problems);
  LoadSheets(*resolved, sheets, /*knows_view=*/!problems.has_errors(), problems);
  std::vector<Rgba> palette;
  if (job.style() == Job::STYLE_PIXEL && !problems.has_errors())
    palette = job.palette().empty() ? PaletteOfFigures(scene.figures, problems)
                                    : ReadPalette(inputs, job.palette(), problems);
  if (problems.has_errors()) return absl::OkStatus();
  if (job.has_hold_frame()) scene.held_frame = job.hold_frame();
  if (job.has_sprite())
    scene = Turntable(std::move(scene.figures.front()), /*with_floor=*/!settings->transparent);
  scene.hour = settings->hour.value_or(scene.hour);
  scene.palette = std::move(palette);
  scene.bands = WithDefaults(job).bands();
  if (job.hide_crowns()) HideCrowns(scene, problems);
  return Record(job, scene, *settings, context, outputs);
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  const Validator scenes{"scene.json", ClaimAlone<IsScene>, ValidateScene, ListPlacements, ListSceneNeeds};
  const Validator maps{"Tiled map", ClaimAlone<tiled::IsMap>, ValidateScene, ListPlacements, ListSceneNeeds};
  return RunnerOf(PlanJob, RunTask, {.draws = true, .validators = {scenes, maps}});
}

}  // namespace kiln::scene
