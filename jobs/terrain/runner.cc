// Plans a landscape's tasks, and takes each through its stages. The first builds the basis and the whole
// world's files. Any tiles, and the film, follow from what that hands over.
#include <fmt/core.h>

#include <cstdlib>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/limits.h"
#include "formats/picture/picture.h"
#include "jobs/kit/handover.h"
#include "jobs/planned_outputs.h"
#include "jobs/terrain/sim/simd.h"
#include "jobs/terrain/tiles.h"
#include "render/landscape/relief.h"

namespace kiln::terrain {
namespace {

void CropLandscape(const Window& window, Landscape& landscape) {
  auto& [patch, maps, scattered] = landscape;
  for (Field* field : {&patch.heights, &patch.water}) Crop(*field, patch.window, window);
  for (Gray8Image* map : {&maps.flow, &maps.wear, &maps.deposit, &maps.curvature, &maps.rock, &maps.grass,
                          &maps.high_rock, &patch.roads})
    Crop(*map, patch.window, window);
  for (Gray8Image& paint : maps.paint) Crop(paint, patch.window, window);
  patch.window = window;
}

class Build {
 public:
  Build(const Job& job, const InputTree& inputs, Context& context, OutputTree& outputs)
      : job_(job), inputs_(inputs), context_(context), outputs_(outputs), stages_(context.Progress()) {}

  absl::Status RunWorld(World world, bool hand_over) {
    KILN_RETURN_IF_ERROR(Read(std::move(world), context_.problems()));
    if (!brief_ || !ScatterFits()) return absl::OkStatus();
    std::vector<Fault> faults;
    KILN_ASSIGN_OR_RETURN(basis_, BuildBasis(*brief_, stages_, faults));
    for (const Fault& fault : faults)
      context_.problems().Error("impossible-feature", {job_.manifest(), fault.pointer}, fault.message);
    if (!faults.empty()) return absl::OkStatus();
    const int side = brief_->world.site.side;
    if (job_.has_tiles()) {
      KILN_RETURN_IF_ERROR(HandOverBasis(brief_->world, basis_, job_.tiles(), outputs_,
                                         [this](double /*done*/) { return context_.Advance(0.3); }));
    }
    KILN_RETURN_IF_ERROR(Shape(Window::Whole(job_.has_tiles() ? std::min(side, kOverviewSide) : side)));
    KILN_RETURN_IF_ERROR(
        stages_.Run("preview", 0.8, [&](const ProgressCallback&) { return WriteViews(hand_over); }));
    context_.Count("vertices", 1.0 * side * side);
    return Write(std::nullopt);
  }

  absl::Status RunTile(World world, int number) {
    // These masks have done their work in the basis.
    Direction& direction = world.direction;
    direction.uplift = direction.hardness = direction.rain = direction.spare = {};
    Problems reported_by_the_first_task;
    KILN_RETURN_IF_ERROR(Read(std::move(world), reported_by_the_first_task));
    if (!brief_) return absl::InternalError("the world's files could not be read again");
    const Tile tile(number, job_.tiles(), brief_->world.site.side);
    KILN_ASSIGN_OR_RETURN(basis_, TakeOverBasis(brief_->world, tile, inputs_));
    KILN_RETURN_IF_ERROR(Shape(tile.window));
    return Write(tile.place);
  }

 private:
  absl::Status Read(World world, Problems& problems) {
    return stages_.Run("source", 0.04,
                       [&] { brief_ = ReadBrief(job_, std::move(world), inputs_, problems); });
  }

  // A file may have changed the world's width, so this is known only now.
  bool ScatterFits() {
    const World& world = brief_->world;
    const double width =
        world.site.width_m() / (world.site.side <= kOverviewSide ? 1 : std::max(job_.tiles(), 1));
    double places = 0;
    for (const Scatter& entry : world.direction.scatter) {
      places += width * width / (entry.spacing_m * entry.spacing_m);
      if (places <= limits::kScatterPlaces) continue;
      context_.problems().Error("too-large", {job_.manifest(), entry.pointer + "/spacing_m"},
                                fmt::format("scatter would try {:.0f} places at once, and may try {}; widen "
                                            "the spacing, or give more --tiles",
                                            places, limits::kScatterPlaces));
      return false;
    }
    return true;
  }

  absl::Status Shape(const Window& window) {
    Patch& patch = landscape_.patch;
    KILN_ASSIGN_OR_RETURN(patch, BuildPatch(*brief_, basis_, window.Grown(kMapReach), stages_));
    return stages_.Run("maps", 0.74, [&] {
      landscape_.maps = DeriveMaps(*brief_, basis_, patch);
      patch.traces = {};
      const World& world = brief_->world;
      if (window.side == world.site.side && !world.direction.scatter.empty()) {
        const RuleMapper rules(*brief_, basis_, patch, landscape_.maps.flow);
        for (const Scatter& entry : world.direction.scatter)
          landscape_.scattered.push_back(ScatterOver(entry, rules, world.site, patch, window.area));
      }
      CropLandscape(window, landscape_);
    });
  }

  ReliefMaps Relief() const {
    const World& world = brief_->world;
    const auto& [patch, maps, scattered] = landscape_;
    const auto sea = static_cast<float>(world.site.sea_level_m);
    const LayerSettings& colors = world.layers;
    ReliefMaps relief{
        .heights = patch.heights,
        .water = patch.water,
        .cell_m = static_cast<float>(world.site.WithSide(patch.window.side).cell_m),
        .sea_level_m = sea,
        .relief_m = std::max(basis_.highest_m - std::max(basis_.lowest_m, sea), sea - basis_.lowest_m),
        .layers = {{&maps.rock, colors.rock_color},
                   {&maps.grass, colors.grass_color},
                   {&maps.high_rock, colors.high_rock_color}},
        .curvature = maps.curvature,
        .roads = patch.roads};
    for (size_t i = 0; i < maps.paint.size(); ++i) {
      const Paint& paint = world.direction.paint[i];
      relief.layers.push_back({&maps.paint[i], paint.color, paint.rule.on_roads});
    }
    return relief;
  }

  absl::Status WriteViews(bool hand_over) {
    const World& world = brief_->world;
    KILN_RETURN_IF_ERROR(outputs_.WriteEncoded(
        kPreviewFile, EncodePng(DrawRelief(Relief()), {.opaque = true, .in_strips = true})));
    KILN_RETURN_IF_ERROR(WriteDescriptions(world, basis_, landscape_, job_, outputs_));
    if (!hand_over && !job_.mesh()) return absl::OkStatus();
    const Image cover = DrawCover(Relief());
    if (job_.mesh()) KILN_RETURN_IF_ERROR(WriteFarView(world, landscape_.patch, cover, outputs_));
    return hand_over ? HandOverLand(world, landscape_.patch, cover, outputs_) : absl::OkStatus();
  }

  absl::Status Write(std::optional<glm::ivec2> tile) {
    KILN_RETURN_IF_ERROR(stages_.Run("write", 1, [&](const ProgressCallback& on_progress) {
      return WriteMaps(brief_->world, landscape_, job_, tile, outputs_, on_progress);
    }));
    for (const auto& [name, amount] : stages_.figures()) context_.Count(name, Rounded(amount, 6));
    return absl::OkStatus();
  }

  const Job& job_;
  const InputTree& inputs_;
  Context& context_;
  OutputTree& outputs_;
  Stages stages_;
  std::optional<Brief> brief_;
  Basis basis_;
  Landscape landscape_;
};

std::vector<std::string> ListManifestNeeds(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files = PlannedOutputs::FilesFor(path, inputs);
  Problems ignored;
  if (const std::optional<World> world = ReadManifest(Peek(path, inputs), path, false, ignored))
    std::ranges::copy(FilesOfWorld(path, "", *world, inputs), std::back_inserter(files));
  return files;
}

absl::Status ValidateManifest(const std::string& path, const InputTree& inputs, Context& context) {
  return ValidateWorld(path, "", inputs, context);
}

// Makes a task wait for the plan's first, and see the files of one folder that it hands over.
void FollowFirstTask(const std::string& from_folder, const std::string& folder, v1::PlannedTask& task) {
  AddHandover(0, task, folder);
  task.mutable_dependencies(0)->set_from_folder(from_folder);
}

void PlanFilm(const Job& job, v1::Plan& plan) {
  v1::TerrainTask spec;
  *spec.mutable_recording() = job.recording();
  *spec.mutable_job()->mutable_eyes() = job.eyes();
  if (job.has_look_at()) *spec.mutable_job()->mutable_look_at() = job.look_at();
  FollowFirstTask(FilmHandover(), "", AddTask(job.recording().name(), spec, plan));
}

TaskInputs InputsOf(const Job& job, const std::optional<World>& world, const InputTree& inputs) {
  TaskInputs files(inputs);
  files.Add(job.manifest());
  if (!job.source_file().empty()) files.Add(job.source_file());
  if (!world) return files;
  if (job.source_file().empty()) files.AddReference(job.manifest(), world->source.path);
  for (const MaskFile& mask : world->direction.Masks()) files.AddReference(job.manifest(), mask.path);
  for (const std::string& file : FilesOfWorld(job.manifest(), job.source_file(), *world, inputs))
    files.Add(file);
  return files;
}

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) {
  Problems left_for_the_task;
  const std::optional<World> world = ReadWorld(job, inputs, left_for_the_task);
  const TaskInputs files = InputsOf(job, world, inputs);
  v1::TerrainTask spec;
  Job& rooted = *spec.mutable_job() = job;
  rooted.set_manifest(files.FromRoot(job.manifest()));
  if (!job.source_file().empty()) rooted.set_source_file(files.FromRoot(job.source_file()));
  rooted.clear_recording();
  rooted.clear_eyes();
  rooted.clear_look_at();
  const auto add_task = [&](const std::string& name) -> v1::PlannedTask& {
    v1::PlannedTask& task = AddTask(name, spec, plan);
    files.AssignTo(task);
    if (world) AddToFileSet(task, "world " + world->name);
    return task;
  };
  spec.set_hand_over(job.has_recording());
  add_task(std::string(StemOf(job.manifest())));
  spec.clear_hand_over();
  rooted.clear_mesh();
  for (int number = 0; world && number < job.tiles() * job.tiles(); ++number) {
    const Tile tile(number, job.tiles(), world->site.side);
    spec.set_tile(number);
    FollowFirstTask(tile.Handover(), std::string(kHandoverFolder),
                    add_task(fmt::format("tile {}, {}", tile.place.x, tile.place.y)));
  }
  if (job.has_recording()) PlanFilm(job, plan);
  return absl::OkStatus();
}

absl::Status RunTask(const v1::TerrainTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  if (task.has_recording()) return FilmLand(task, inputs, context, outputs);
  Problems repeats;
  std::optional<World> world = ReadWorld(task.job(), inputs, task.has_tile() ? repeats : context.problems());
  if (!world)
    return task.has_tile() ? absl::InternalError("the manifest could not be read again") : absl::OkStatus();
  const char* widest = std::getenv("KILN_SIMD");
  const absl::StatusOr<std::string> instructions = LimitInstructionSet(widest != nullptr ? widest : "");
  if (!instructions.ok()) return absl::InternalError("KILN_SIMD " + MessageOf(instructions.status()));
  context.Log(fmt::format("{0}x{0} vertices, with {1} instructions on {2}", world->site.side, *instructions,
                          CountOf(context.threads(), "thread")));
  Build build(task.job(), inputs, context, outputs);
  return task.has_tile() ? build.RunTile(*std::move(world), task.tile())
                         : build.RunWorld(*std::move(world), task.hand_over());
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  const Validator worlds{.format = "World.json",
                         .claim = ClaimAlone<IsWorld>,
                         .validate = ValidateManifest,
                         .list_needs = ListManifestNeeds,
                         .validate_with_source = ValidateWorld};
  return RunnerOf(PlanJob, RunTask, {.validators = {worlds}});
}

}  // namespace kiln::terrain
