// Finds a scene's sprites, loads them and films them.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/sheet/loader.h"
#include "formats/sprite/writer.h"
#include "jobs/forecast.h"
#include "jobs/kit/job.h"
#include "jobs/kit/recording/recorder.h"
#include "jobs/scene/figures.h"
#include "jobs/scene/sheets.h"
#include "jobs/scene/turntable.h"
#include "kiln/v1/scene.pb.h"
#include "render/scene/scene_movie.h"

namespace kiln::scene {
namespace {

using Job = v1::SceneJob;

// The share of a task that loading takes.
constexpr double kLoading = 0.05;

// A scene, and where its sprites are.
struct Survey {
  SceneFile file;
  // One for each of the file's figures. Plain ground, and a sprite that was not found, have no steps.
  std::vector<FigureFiles> figures;
  // The path of each sprite.json or clips.json that a name led to.
  std::vector<std::string> descriptions;
  std::vector<SheetFiles> sheets;
};

std::optional<Survey> SurveySprite(const std::string& folder, const InputTree& inputs, Problems& problems) {
  const Place place{folder.empty() ? "." : folder};
  if (!inputs.Contains(JoinPath(folder, "sprite.json")) && !inputs.Contains(JoinPath(folder, "clips.json"))) {
    problems.Error("missing-file", place,
                   "this folder has no sprite.json or clips.json; name one that `kiln bake` made");
    return std::nullopt;
  }
  std::optional<FigureFiles> files = FindFigure(inputs, folder, "*", place, problems);
  return files ? std::optional(Survey{{.figures = {{.place = place}}}, {*std::move(files)}}) : std::nullopt;
}

// Nothing if there is no such sprite.
std::optional<FigureFiles> FindSprite(const Job& job, const FigureName& name, const InputTree& inputs,
                                      Survey& survey, Problems& problems) {
  const std::string from = job.has_sprites_folder() ? JoinPath(job.sprites_folder(), "scene") : job.scene();
  for (const std::string& folder :
       SpriteFolders(job.has_sprites_folder() ? "" : survey.file.folder, name.sprite)) {
    for (const char* file : {"/clips.json", "/sprite.json"}) {
      const std::optional<InputTree::Resolved> found = inputs.Resolve(from, folder + file);
      if (!found) continue;
      survey.descriptions.push_back(found->path);
      return FindFigure(inputs, std::string(FolderOf(found->path)), name.clip, name.clip_place, problems)
          .value_or(FigureFiles());
    }
  }
  return std::nullopt;
}

// Several that are missing, with none found, are one mistake.
void ReportMissing(const Job& job, std::span<const FigureName> missing, const Survey& survey,
                   Problems& problems) {
  const std::string& folder = survey.file.folder;
  const std::string where = job.has_sprites_folder() ? "in --sprites"
                            : folder.empty()         ? "beside this file"
                                                     : fmt::format("in \"{}\"", folder);
  std::vector<std::string> names;
  for (const FigureName& name : missing) {
    if (std::find(names.begin(), names.end(), name.sprite) == names.end()) names.push_back(name.sprite);
  }
  if (names.size() > 1 && survey.descriptions.empty()) {
    return problems.Error(
        "missing-file", survey.file.folder_place,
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

Survey SurveyFile(const Job& job, SceneFile file, const InputTree& inputs, Problems& problems) {
  Survey survey{std::move(file)};
  std::vector<FigureName> missing;
  for (const FigureName& name : survey.file.figures) {
    const std::optional<FigureFiles> files =
        name.sprite.empty() ? FigureFiles() : FindSprite(job, name, inputs, survey, problems);
    if (!files) missing.push_back(name);
    survey.figures.push_back(files.value_or(FigureFiles()));
  }
  ReportMissing(job, missing, survey, problems);
  survey.sheets = FindSheets(job.scene(), survey.file,
                             job.has_sheets_folder() ? std::optional(job.sheets_folder()) : std::nullopt,
                             inputs, problems);
  return survey;
}

std::optional<Survey> SurveyJob(const Job& job, const InputTree& inputs, Problems& problems) {
  if (job.has_sprite()) return SurveySprite(job.sprite(), inputs, problems);
  const std::optional<std::string> text = inputs.Read(job.scene(), problems);
  std::optional<SceneFile> file = text ? ReadSceneFile(*text, job.scene(), problems) : std::nullopt;
  return file ? std::optional(SurveyFile(job, *std::move(file), inputs, problems)) : std::nullopt;
}

// Gives the survey's scene its figures.
absl::Status LoadFigures(Survey& survey, const InputTree& inputs, Context& context) {
  FigureLoader loader(inputs, context.problems());
  std::vector<Figure>& figures = survey.file.scene.figures;
  const auto on_progress = [&](double done) {
    return context.Advance(kLoading * (static_cast<double>(figures.size()) + done) /
                           static_cast<double>(survey.figures.size()));
  };
  for (size_t i = 0; i < survey.figures.size(); ++i) {
    KILN_ASSIGN_OR_RETURN(Figure figure,
                          loader.Load(survey.figures[i], survey.file.figures[i].place, on_progress));
    figures.push_back(std::move(figure));
  }
  for (const Requirement& demand : survey.file.requirements)
    CheckDemand(demand, figures[demand.figure], context.problems());
  for (size_t i = 0; i < figures.size(); ++i) {
    if (figures[i].steps.empty()) figures[i] = PlainGround(survey.file.figures[i].color, loader.projection());
  }
  return absl::OkStatus();
}

void HideCrowns(Scene& scene, Problems& problems) {
  for (Placement& placement : scene.placements) placement.bare = true;
  const auto has_twin = [](const Figure& figure) { return figure.steps.front().bare.has_value(); };
  if (std::any_of(scene.figures.begin(), scene.figures.end(), has_twin)) return;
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
  if (absl::IsOutOfRange(movie.status())) {
    context.problems().Error("too-large", {job.scene()},
                             MessageOf(movie.status()) + "; use fewer or smaller ones");
    return absl::OkStatus();
  }
  KILN_RETURN_IF_ERROR(movie.status());
  CountContent(scene, context);
  return RecordMovie(**movie, settings, kLoading, context, outputs);
}

std::vector<std::string> ClaimScene(const Candidate& candidate, const InputTree& /*inputs*/) {
  return IsScene(candidate) ? std::vector{candidate.path} : std::vector<std::string>();
}

// The files of a survey's sprites and sheets, some of which may not exist.
std::set<std::string> FilesOf(const Survey& survey, const InputTree& inputs) {
  Problems left_for_the_task;
  std::set<std::string> files(survey.descriptions.begin(), survey.descriptions.end());
  for (const FigureFiles& figure : survey.figures) {
    for (const FigureFiles::Step& step : figure.steps) {
      for (const std::string& name : SpriteFileNames()) files.insert(JoinPath(step.folder, name));
    }
  }
  for (const auto& [folder, name] : survey.sheets)
    files.merge(SheetFolder(inputs, folder, left_for_the_task).FilesOf({name}));
  return files;
}

std::vector<std::string> ListSceneNeeds(const std::string& path, const InputTree& inputs) {
  Job job;
  job.set_scene(path);
  Problems left_for_the_task;
  std::vector<std::string> files = Forecast::FilesFor(path, inputs);
  std::ranges::copy(FilesOf(SurveyJob(job, inputs, left_for_the_task).value_or(Survey()), inputs),
                    std::back_inserter(files));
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

// Whether a sprite will be baked, or is where a batch's --sprites says.
bool IsProvided(const FigureName& name, const std::string& scene, const Forecast& forecast,
                const InputTree& inputs) {
  for (const std::string& folder : SpriteFolders("", name.sprite)) {
    // A twin or a clip's step comes with its sprite.
    const std::string own = folder.substr(0, std::min(folder.find("/bare", 2), folder.find("/clips/", 2)));
    if (forecast.Bakes(std::string(FileNameOf(folder))) || forecast.Bakes(std::string(FileNameOf(own))))
      return true;
    for (const std::string& elsewhere : forecast.FoldersFor("--sprites")) {
      for (const char* file : {"/sprite.json", "/clips.json"}) {
        if (inputs.Resolve(scene, JoinPath(elsewhere, folder + file))) return true;
      }
    }
  }
  return false;
}

// Whether a sheet will be packed, or is where a batch's --sheets says.
bool IsProvided(const SheetName& sheet, const std::string& own_folder, const std::string& scene,
                const Forecast& forecast, const InputTree& inputs) {
  const auto holds = [&](const std::string& folder) {
    const std::string reference = ReferenceToSheet(sheet.name, folder);
    return forecast.Makes(reference) || inputs.Resolve(scene, reference);
  };
  return forecast.Makes(ReferenceToSheet(sheet.name, own_folder)) ||
         std::ranges::any_of(forecast.FoldersFor("--sheets"), holds);
}

// Loads what filming it would, but for what is yet to be made: an older bake of that may lack a new clip.
absl::Status ValidateScene(const std::string& path, const InputTree& inputs, Context& context) {
  Problems& problems = context.problems();
  const std::optional<std::string> text = inputs.Read(path, problems);
  std::optional<SceneFile> file = text ? ReadSceneFile(*text, path, problems) : std::nullopt;
  if (!file) return absl::OkStatus();
  const Forecast forecast(path, inputs);
  for (FigureName& name : file->figures) {
    if (IsProvided(name, path, forecast, inputs)) name.sprite.clear();
  }
  std::erase_if(file->sheets, [&](const SheetName& sheet) {
    return IsProvided(sheet, file->sheet_folder, path, forecast, inputs);
  });
  Job job;
  job.set_scene(path);
  Survey survey = SurveyFile(job, *std::move(file), inputs, problems);
  KILN_RETURN_IF_ERROR(LoadFigures(survey, inputs, context));
  SheetLoader sheets(inputs, problems);
  for (const auto& [folder, name] : survey.sheets) sheets.Load(folder, name);
  return absl::OkStatus();
}

// A ground layer counts once.
std::vector<Usage> ListPlacements(const std::string& path, const InputTree& inputs) {
  Problems ignored;
  const std::optional<SceneFile> file = ReadSceneFile(inputs.Read(path, ignored).value_or(""), path, ignored);
  std::vector<Usage> usages;
  if (!file || ignored.has_errors()) return usages;
  for (const FigureName& figure : file->figures) {
    usages.push_back({.sprite = std::string(FileNameOf(WithForwardSlashes(figure.sprite))), .count = 0});
  }
  for (const Placement& placement : file->scene.placements) ++usages[placement.figure].count;
  for (const GroundLayer& layer : file->scene.ground) ++usages[layer.figure].count;
  return usages;
}

class SceneRunner : public TypedRunner<Job, v1::SceneTask> {
 public:
  absl::Status Plan(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) override {
    v1::PlannedTask& task = *plan.add_tasks();
    task.set_name(job.recording().name());
    v1::SceneTask spec;
    *spec.mutable_job() = job;
    task.mutable_spec()->PackFrom(spec);
    Problems left_for_the_task;
    std::set<std::string> files = {job.scene(), JoinPath(job.sprite(), "clips.json")};
    files.merge(FilesOf(SurveyJob(job, inputs, left_for_the_task).value_or(Survey()), inputs));
    for (const std::string& file : files) {
      if (inputs.Contains(file)) task.add_inputs(file);
    }
    return absl::OkStatus();
  }

  absl::Status Run(const v1::SceneTask& task, const InputTree& inputs, Context& context,
                   OutputTree& outputs) override {
    const Job& job = task.job();
    Problems& problems = context.problems();
    const std::optional<RecordingSettings> settings = ReadRecording(job.recording(), problems);
    std::optional<Survey> survey = SurveyJob(job, inputs, problems);
    if (!settings || !survey) return absl::OkStatus();
    KILN_RETURN_IF_ERROR(LoadFigures(*survey, inputs, context));
    Scene& scene = survey->file.scene;
    SheetLoader sheets(inputs, problems);
    for (const auto& [folder, name] : survey->sheets) scene.sheets.push_back(sheets.Load(folder, name));
    if (problems.has_errors()) return absl::OkStatus();
    if (job.has_hold_frame()) scene.held_frame = job.hold_frame();
    if (job.has_sprite())
      scene = Turntable(std::move(scene.figures.front()), /*with_floor=*/!settings->transparent);
    scene.hour = settings->hour.value_or(scene.hour);
    if (job.hide_crowns()) HideCrowns(scene, problems);
    return Record(job, scene, *settings, context, outputs);
  }

  bool Draws() const override { return true; }
  std::vector<Validator> Validators() const override {
    return {{"scene.json", ClaimScene, ValidateScene, ListPlacements, ListSceneNeeds}};
  }
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<SceneRunner>(); }

}  // namespace kiln::scene
