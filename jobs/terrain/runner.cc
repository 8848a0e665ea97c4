// Takes one manifest through every stage: source, erosion, spawn pad, maps, preview and files.
#include <fmt/core.h>

#include <cstdlib>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/heightmap/reader.h"
#include "jobs/planned_outputs.h"
#include "jobs/terrain/sim/erosion.h"
#include "jobs/terrain/sim/landform.h"
#include "jobs/terrain/sim/simd.h"
#include "jobs/terrain/sim/spawn_pad.h"
#include "jobs/terrain/steps.h"
#include "kiln/v1/terrain.pb.h"
#include "render/landscape/relief.h"

namespace kiln::terrain {
namespace {

// Reads the manifest, and applies the job's options over it. Returns nothing if it cannot be read.
std::optional<World> ReadWorld(const Job& job, const InputTree& inputs, Problems& problems) {
  const std::optional<std::string> bytes = inputs.Read(job.manifest(), problems);
  std::optional<World> world =
      bytes ? ReadManifest(*bytes, job.manifest(), !job.source_file().empty(), problems) : std::nullopt;
  if (!world) return std::nullopt;
  if (job.has_seed()) world->site.seed = job.seed();
  if (job.has_source_elevation()) {
    world->source.elevations = {job.source_elevation().min_m(), job.source_elevation().max_m()};
    if (world->source.kind != Source::Kind::kFile) {
      problems.Warning(
          "unused-elevation", {job.manifest(), "/source"},
          "--source-elevation was ignored, since the source is not a file; give --source-file too");
    }
  }
  FitToEngine(job.engine(), job.manifest(), world->site, problems);
  return world;
}

struct FoundSidecar {
  std::string path;
  std::string Sidecars::*content;
};

std::vector<FoundSidecar> FindSidecars(const std::string& source_file, const InputTree& inputs) {
  std::vector<FoundSidecar> found;
  if (source_file.empty()) return found;
  for (const auto& [reference, content] : SidecarNamesOf(source_file)) {
    if (const auto file = inputs.Resolve(source_file, reference)) found.push_back({file->path, content});
  }
  return found;
}

// Returns the world's heightmap's path, or "" if it is missing. A non-empty `given` overrides the manifest.
std::string FindSource(const std::string& manifest, const std::string& given, const World& world,
                       const InputTree& inputs) {
  return given.empty() ? inputs.Resolve(manifest, world.source.path).value_or(InputTree::Resolved()).path
                       : given;
}

// Reads that heightmap, with the sidecar files beside it. Returns nothing after reporting an error.
std::optional<Heightmap> ReadSource(const std::string& manifest, const std::string& given, const World& world,
                                    const InputTree& inputs, Problems& problems) {
  const std::optional<std::string> bytes =
      given.empty() ? inputs.ReadReference({manifest, "/source/path"}, world.source.path, problems)
                    : inputs.Read(given, problems);
  if (!bytes) return std::nullopt;
  const std::string file = FindSource(manifest, given, world, inputs);
  Sidecars sidecars;
  for (const auto& [path, content] : FindSidecars(file, inputs)) {
    if (!(sidecars.*content).empty()) continue;
    std::optional<std::string> text = inputs.Read(path, problems);
    if (!text) return std::nullopt;
    sidecars.*content = *std::move(text);
  }
  return ReadHeightmap(*bytes, file, world.source.raw_width, problems, sidecars,
                       world.gives_quad ? GroundSize::kOptional : GroundSize::kRequired);
}

class Build {
 public:
  Build(const Job& job, World world, const InputTree& inputs, Context& context)
      : job_(job),
        world_(std::move(world)),
        inputs_(inputs),
        context_(context),
        stages_(context.Progress()) {}

  absl::Status Run(bool hand_over, OutputTree& outputs) {
    KILN_RETURN_IF_ERROR(stages_.Run("source", 0.05, [&] { MakeSource(); }));
    if (context_.problems().has_errors()) return absl::OkStatus();
    KILN_RETURN_IF_ERROR(Shape());
    KILN_RETURN_IF_ERROR(stages_.Run("preview", 0.76, [&] { landscape_.preview = DrawRelief(Relief()); }));
    if (hand_over)
      KILN_RETURN_IF_ERROR(HandOverLand(world_, landscape_.heights, DrawCover(Relief()), outputs));
    KILN_RETURN_IF_ERROR(stages_.Run("write", 1, [&](const ProgressCallback& on_progress) {
      return WriteLandscape(world_, landscape_, job_, outputs, on_progress);
    }));
    context_.Count("vertices", static_cast<double>(landscape_.heights.cells.size()));
    for (const auto& [name, amount] : stages_.figures()) context_.Count(name, Rounded(amount, 6));
    return absl::OkStatus();
  }

 private:
  void MakeSource() {
    const Source& source = world_.source;
    if (source.kind == Source::Kind::kFile) {
      landscape_.heights = ReadSourceFile().value_or(Field());
      Clip(world_.elevations.min);
      WarnIfDrowned();
      return;
    }
    const auto generate = source.kind == Source::Kind::kNoise ? NoiseContinent : PlateContinent;
    landscape_.heights = generate(source.landform, world_.site);
    // In a world with no room below the sea, the sea bed is simply flat.
    Clip(world_.site.sea_level_m >= world_.elevations.min ? -INFINITY : world_.elevations.min);
  }

  std::optional<Field> ReadSourceFile() {
    Problems& problems = context_.problems();
    source_file_ = FindSource(job_.manifest(), job_.source_file(), world_, inputs_);
    std::optional<Heightmap> heightmap =
        ReadSource(job_.manifest(), job_.source_file(), world_, inputs_, problems);
    if (!heightmap) return std::nullopt;
    context_.Log(fmt::format("{} is {}x{}", source_file_, heightmap->values.width, heightmap->values.height));
    return ImportHeights(*std::move(heightmap), source_file_, world_, problems);
  }

  void WarnIfDrowned() {
    const bool sea_matters = world_.erosion.enabled || world_.SpawnPadM() > 0;
    if (!sea_matters || landscape_.heights.cells.empty() ||
        Extremes(landscape_.heights).second >= world_.site.sea_level_m) {
      return;
    }
    context_.problems().Warning(
        "under-the-sea", {job_.manifest(), "/sea_level_m"},
        fmt::format("all of the source lies below the sea ({} m), where no rain falls and the spawn pad "
                    "rises to the surface; if it is land, lower this",
                    world_.site.sea_level_m));
  }

  // Brings the source within the world's range, and reports what that loses.
  void Clip(double floor_m) {
    Field& heights = landscape_.heights;
    const double slack = world_.elevations.span() / 65535;
    const int64_t lost = std::ranges::count_if(heights.cells, [&](float height) {
      return height < floor_m - slack || height > world_.elevations.max + slack;
    });
    if (lost > 0) {
      const auto [lowest, highest] = Extremes(heights);
      context_.problems().Warning(
          "heights-clipped", {job_.manifest(), "/elevation_m"},
          fmt::format("the source runs from {:.6g} to {:.6g} m, so {} of its {} "
                      "vertices were clipped to the world's {} to "
                      "{} m; widen this range{}",
                      lowest, highest, lost, heights.cells.size(), world_.elevations.min,
                      world_.elevations.max, source_file_.empty() ? ", or move sea_level_m into it" : ""));
    }
    Clamp(floor_m, world_.elevations.max, heights);
  }

  absl::Status Shape() {
    const Elevations& range = world_.elevations;
    Traces traces;
    KILN_RETURN_IF_ERROR(Erode(world_.erosion, world_.site, range.max - 0.02 * range.span(),
                               landscape_.heights, traces, stages_));
    return stages_.Run("maps", 0.72, [&] {
      LevelSpawnPad(world_.SpawnPadM(), world_.site, landscape_.heights, traces);
      Clamp(range.min, range.max, landscape_.heights);
      landscape_.maps = DeriveMaps(world_.layers, world_.site, landscape_.heights, traces);
    });
  }

  ReliefMaps Relief() const {
    const Maps& maps = landscape_.maps;
    return {.heights = landscape_.heights,
            .cell_m = static_cast<float>(world_.site.cell_m),
            .sea_level_m = static_cast<float>(world_.site.sea_level_m),
            .rock = maps.rock,
            .high_rock = maps.high_rock,
            .sediment = maps.deposit,
            .curvature = maps.curvature,
            .rivers = maps.rivers};
  }

  const Job& job_;
  World world_;
  const InputTree& inputs_;
  Context& context_;
  Stages stages_;
  std::string source_file_;
  Landscape landscape_;
};

std::vector<std::string> ListManifestNeeds(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files = PlannedOutputs::FilesFor(path, inputs);
  Problems ignored;
  const std::optional<World> world = ReadManifest(Peek(path, inputs), path, false, ignored);
  if (const auto found = world ? inputs.Resolve(path, world->source.path) : std::nullopt) {
    files.push_back(found->path);
    for (const FoundSidecar& sidecar : FindSidecars(found->path, inputs)) files.push_back(sidecar.path);
  }
  return files;
}

// Checks a manifest and its heightmap. If `source` is empty, the manifest's own path to that is followed.
absl::Status ValidateWithSource(const std::string& path, const std::string& source, const InputTree& inputs,
                                Context& context) {
  Problems& problems = context.problems();
  const std::optional<std::string> text = inputs.Read(path, problems);
  const std::optional<World> world = text ? ReadManifest(*text, path, false, problems) : std::nullopt;
  if (!world || world->source.kind != Source::Kind::kFile) return absl::OkStatus();
  const bool is_missing = FindSource(path, source, *world, inputs).empty();
  if (is_missing && PlannedOutputs(path, inputs).WillWrite(world->source.path)) return absl::OkStatus();
  ReadSource(path, source, *world, inputs, problems);
  return absl::OkStatus();
}

absl::Status ValidateManifest(const std::string& path, const InputTree& inputs, Context& context) {
  return ValidateWithSource(path, "", inputs, context);
}

// Adds the recording's task, which follows the landscape's task, the first of the plan.
void PlanRecording(const v1::Recording& recording, v1::Plan& plan) {
  v1::TerrainTask spec;
  *spec.mutable_recording() = recording;
  AddHandover(0, AddTask(recording.name(), spec, plan));
}

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) {
  TaskInputs files(inputs);
  files.Add(job.manifest());
  Problems left_for_the_task;
  const std::optional<World> world = ReadWorld(job, inputs, left_for_the_task);
  std::string source = job.source_file();
  if (!source.empty()) {
    files.Add(source);
  } else if (world) {
    files.AddReference(job.manifest(), world->source.path);
    source = FindSource(job.manifest(), "", *world, inputs);
  }
  for (const FoundSidecar& sidecar : FindSidecars(source, inputs)) files.Add(sidecar.path);
  v1::TerrainTask spec;
  Job& rooted = *spec.mutable_job() = job;
  rooted.set_manifest(files.FromRoot(job.manifest()));
  if (!job.source_file().empty()) rooted.set_source_file(files.FromRoot(job.source_file()));
  rooted.clear_recording();
  spec.set_hand_over(job.has_recording());
  v1::PlannedTask& task = AddTask(std::string(StemOf(job.manifest())), spec, plan);
  files.AssignTo(task);
  if (world) AddToFileSet(task, "world " + world->name);
  if (job.has_recording()) PlanRecording(job.recording(), plan);
  return absl::OkStatus();
}

absl::Status RunTask(const v1::TerrainTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  if (task.has_recording()) return FilmLand(task.recording(), inputs, context, outputs);
  const std::optional<World> world = ReadWorld(task.job(), inputs, context.problems());
  if (!world) return absl::OkStatus();
  const char* widest = std::getenv("KILN_SIMD");
  const absl::StatusOr<std::string> instructions = LimitInstructionSet(widest != nullptr ? widest : "");
  if (!instructions.ok()) return absl::InternalError("KILN_SIMD " + MessageOf(instructions.status()));
  context.Log(fmt::format("{0}x{0} vertices, with {1} instructions on {2}", world->site.side, *instructions,
                          CountOf(context.threads(), "thread")));
  return Build(task.job(), *world, inputs, context).Run(task.hand_over(), outputs);
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  const Validator worlds{.format = "World.json",
                         .claim = ClaimAlone<IsWorld>,
                         .validate = ValidateManifest,
                         .list_needs = ListManifestNeeds,
                         .validate_with_source = ValidateWithSource};
  return RunnerOf(PlanJob, RunTask, {.validators = {worlds}});
}

}  // namespace kiln::terrain
