// Plans the tasks of a bake: the palette, each sprite's body and layers, and the contact sheet.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/palette/palette_file.h"
#include "jobs/bake/paints.h"
#include "jobs/bake/patterns.h"
#include "jobs/bake/steps.h"

namespace kiln::bake {
namespace {

// Lets a task read all the files of a body that an earlier task bakes.
void AddBody(int body_task, const std::string& sprite, v1::PlannedTask& task) {
  v1::Dependency& dependency = *task.add_dependencies();
  dependency.set_task(body_task);
  dependency.set_folder(kBodyFolder);
  dependency.set_from_folder(sprite);
}

void AddToSprite(const std::string& sprite, v1::PlannedTask& task) {
  AddToFileSet(task, "sprite " + sprite, sprite);
  task.mutable_file_set()->set_exclusive(true);
}

// Lays the variant and materials of a layer or a skin over the settings.
void TakeLook(auto& source, v1::BakeSettings& settings) {
  if (!source.variant().empty()) settings.set_variant(source.variant());
  settings.mutable_materials()->MergeFrom(source.materials());
  source.clear_variant();
  source.clear_materials();
}

class Planner {
 public:
  Planner(const v1::BakeJob& job, const InputTree& inputs, Problems& problems, v1::Plan& plan)
      : job_(job),
        inputs_(inputs),
        problems_(problems),
        plan_(plan),
        patterns_(inputs, !job.manifest().empty()) {}

  // Call this for every sprite, before planning any.
  void Survey(const SpriteRequest& request) {
    patterns_.ReadOutlines(request);
    ++sprite_count_;
  }

  // Adds the tasks that make one palette for the sprites that share it.
  void PlanPalette(const std::vector<SpriteRequest>& sharing) {
    v1::BakeTask spec;
    const int first = plan_.tasks_size();
    for (const SpriteRequest& request : sharing) {
      for (v1::BakeTask& wishes : PiecesOf(request)) {
        wishes.set_wishes(true);
        wishes.mutable_settings()->clear_colors();
        AddWithModels(OutputFolderOf(wishes) + "'s colours", wishes).set_intermediate(true);
        spec.add_palette_of(OutputFolderOf(wishes));
      }
    }
    spec.mutable_settings()->set_colors(sharing.front().settings.colors());
    palette_task_ = plan_.tasks_size();
    v1::PlannedTask& task = AddTask("palette", spec, plan_);
    AddToFileSet(task, "palette");
    task.mutable_file_set()->add_editable(kJobPalette);
    for (int i = first; i < palette_task_; ++i) AddHandover(i, task);
  }

  void PlanSprite(const SpriteRequest& request) {
    const int body_task = plan_.tasks_size();
    std::vector<v1::BakeTask> pieces = PiecesOf(request);
    pieces.front().set_thumbnail(!job_.manifest().empty());
    for (const v1::BakeTask& spec : pieces) {
      v1::PlannedTask& task = AddWithModels(OutputFolderOf(spec), spec);
      if (spec.settings().has_colors()) AddHandover(palette_task_, task, kPaletteFolder);
      if (spec.has_layer()) AddBody(body_task, request.name, task);
      AddToSprite(request.name, task);
      if (spec.settings().aseprite()) task.mutable_file_set()->add_editable(AsepritePathOf(spec));
    }
    sheet_.add_contact_sheet(request.name);
    thumbnail_tasks_.push_back(body_task);
    if (pieces.size() > 1 || !request.settings.tints().empty()) PlanSummary(request, body_task, pieces);
  }

  void PlanContactSheet() {
    v1::PlannedTask& task = AddTask("contact sheet", sheet_, plan_);
    for (const int giver : thumbnail_tasks_) AddHandover(giver, task);
  }

 private:
  // Returns a spec for the body and then each layer: first in their own colours, and then in each skin.
  std::vector<v1::BakeTask> PiecesOf(const SpriteRequest& request) {
    const v1::BakeTask body = BodyOf(request);
    std::vector<v1::BakeTask> pieces;
    for (int skin = -1; skin < request.settings.skins_size(); ++skin) {
      for (int layer = -1; layer < request.settings.layers_size(); ++layer) {
        v1::BakeTask& spec = pieces.emplace_back(body);
        if (layer >= 0)
          TakeLook(*spec.mutable_layer() = request.settings.layers(layer), *spec.mutable_settings());
        if (layer >= 0) spec.mutable_layer()->clear_hides();
        if (skin >= 0) {
          v1::Skin& own = *spec.mutable_skin() = request.settings.skins(skin);
          if (patterns_.IsForOtherPieces(own.variant(), spec)) own.clear_variant();
          TakeLook(own, *spec.mutable_settings());
        }
        patterns_.DropForeign(request, layer, spec);
      }
    }
    return pieces;
  }

  v1::BakeTask BodyOf(const SpriteRequest& request) {
    v1::BakeTask spec;
    spec.set_name(request.name);
    spec.mutable_models()->Assign(request.models.begin(), request.models.end());
    v1::BakeSettings& settings = *spec.mutable_settings() = Normalized(request.settings);
    for (const std::string& pattern : patterns_.LeftToLayers(request)) spec.add_left_to_layers(pattern);
    spec.set_may_be_empty(!spec.left_to_layers().empty() ||
                          (!settings.layers().empty() && std::ranges::count(settings.hide(), "*") > 0));
    settings.clear_layers();
    settings.clear_skins();
    settings.clear_outfits();
    if (!settings.has_palette()) return spec;
    // The task gets the colours and not the file, so that only a change of colours bakes it again.
    const auto [palette, is_new] = palettes_.try_emplace(settings.palette());
    if (is_new) palette->second = ReadPalette(inputs_, palette->first, problems_);
    for (const Rgba color : palette->second) spec.add_palette(Packed(color));
    settings.clear_palette();
    return spec;
  }

  // The pieces' tasks must be the plan's last.
  void PlanSummary(const SpriteRequest& request, int body_task, const std::vector<v1::BakeTask>& pieces) {
    const v1::BakeSettings& settings = request.settings;
    v1::BakeTask spec;
    spec.set_name(request.name);
    spec.set_sums_up(true);
    spec.set_thumbnail(!job_.manifest().empty());
    for (const v1::Layer& layer : settings.layers()) {
      v1::Layer& listed = *spec.mutable_settings()->add_layers();
      listed.set_name(layer.name());
      *listed.mutable_hides() = layer.hides();
    }
    for (const v1::Skin& skin : settings.skins()) spec.mutable_settings()->add_skins()->set_name(skin.name());
    *spec.mutable_settings()->mutable_outfits() = settings.outfits();
    for (const v1::Tint& tint : settings.tints()) {
      spec.mutable_settings()->add_tints()->set_name(tint.name());
      if (sprite_count_ > 1 && !request.own_patterns.contains(tint.name()))
        spec.add_shared_tints(tint.name());
    }
    for (const v1::Outfit& outfit : settings.outfits())
      sheet_.add_contact_sheet(CaptionOfOutfit(request.name, outfit.name()));
    thumbnail_tasks_.push_back(plan_.tasks_size());
    v1::PlannedTask& task = AddTask(request.name + "'s outfits", spec, plan_);
    AddToSprite(request.name, task);
    AddBody(body_task, request.name, task);
    for (int i = 1; i < std::ssize(pieces); ++i)
      AddHandover(body_task + i, task,
                  JoinPath(kBodyFolder, FolderOfPiece(pieces[i].skin().name(), pieces[i].layer().name())));
  }

  // Adds a task that reads the models and pictures of its spec, and the models' files.
  v1::PlannedTask& AddWithModels(const std::string& name, v1::BakeTask spec) const {
    const auto for_each_file = [&](const auto& visit) {
      for (std::string& model : *spec.mutable_models()) visit(model);
      ForEachInput(spec, visit);
    };
    TaskInputs files(inputs_);
    for_each_file([&](const std::string& file) {
      files.Add(file);
      for (const std::string& reference : patterns_.ReferencesOf(file)) files.AddReference(file, reference);
    });
    for_each_file([&](std::string& file) { file = files.FromRoot(file); });
    v1::PlannedTask& task = AddTask(name, spec, plan_);
    files.AssignTo(task);
    return task;
  }

  const v1::BakeJob& job_;
  const InputTree& inputs_;
  Problems& problems_;
  v1::Plan& plan_;
  Patterns patterns_;
  std::map<std::string, std::vector<Rgba>> palettes_;
  int sprite_count_ = 0;
  int palette_task_ = 0;
  // The contact sheet's spec, and the tasks that hand it thumbnails.
  v1::BakeTask sheet_;
  std::vector<int> thumbnail_tasks_;
};

void CheckTaskCount(const v1::BakeJob& job, std::span<const SpriteRequest> requests, Problems& problems) {
  int64_t count = 0;
  for (const SpriteRequest& request : requests) {
    const v1::BakeSettings& settings = request.settings;
    count += int64_t{1 + settings.layers_size()} * (1 + settings.skins_size()) *
             (SharesJobPalette(settings) ? 2 : 1);
  }
  if (count <= limits::kTasksPerJob) return;
  problems.Error(
      "too-large", {job.manifest()},
      fmt::format("its sprites, times their layers and skins, make {} tasks, and a job may have {}; split it",
                  count, limits::kTasksPerJob));
}

// Returns the sprites that share the job's palette, and reports any that disagree on its size.
std::vector<SpriteRequest> SharingPalette(const v1::BakeJob& job, std::vector<SpriteRequest> requests,
                                          Problems& problems) {
  std::erase_if(requests, [](const SpriteRequest& request) { return !SharesJobPalette(request.settings); });
  const auto differ = std::ranges::adjacent_find(
      requests, std::not_equal_to(), [](const SpriteRequest& request) { return request.settings.colors(); });
  if (differ != requests.end()) {
    problems.Error(
        "bad-value", {job.manifest(), "/sprites"},
        fmt::format(
            R"("{}" and "{}" ask for different "colors", but a job makes one palette; give it once, in the defaults)",
            differ[0].name, differ[1].name));
  }
  return requests;
}

}  // namespace

absl::Status PlanBake(const v1::BakeJob& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  Problems& problems = context.problems();
  std::vector<SpriteRequest> requests = RequestsOf(job, inputs, problems);
  CheckNames(requests, problems);
  CheckTaskCount(job, requests, problems);
  if (problems.has_errors()) return absl::OkStatus();

  Planner planner(job, inputs, problems, plan);
  for (size_t i = 0; i < requests.size(); ++i) {
    KILN_RETURN_IF_ERROR(context.Advance(Fraction(i, requests.size())));
    planner.Survey(requests[i]);
  }
  const std::vector<SpriteRequest> sharing = SharingPalette(job, requests, problems);
  Select(job, requests, problems);
  if (job.most_sprites() > 0) requests.resize(std::min<size_t>(requests.size(), job.most_sprites()));
  if (!sharing.empty()) planner.PlanPalette(sharing);
  for (const SpriteRequest& request : requests) {
    KILN_RETURN_IF_ERROR(context.Advance(1));
    planner.PlanSprite(request);
  }
  if (job.manifest().empty()) return absl::OkStatus();
  plan.mutable_manifest()->set_path(job.manifest());
  plan.mutable_manifest()->set_partial(!job.only().empty() || job.most_sprites() > 0);
  if (!plan.manifest().partial()) planner.PlanContactSheet();
  return absl::OkStatus();
}

}  // namespace kiln::bake
