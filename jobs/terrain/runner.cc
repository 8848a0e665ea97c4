// Takes one manifest through every stage: source, erosion, spawn pad, maps, preview and files.
#include <fmt/core.h>

#include <cstdlib>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/heightmap/reader.h"
#include "jobs/forecast.h"
#include "jobs/kit/handover.h"
#include "jobs/kit/job.h"
#include "jobs/terrain/file_names.h"
#include "jobs/terrain/file_source.h"
#include "jobs/terrain/film.h"
#include "jobs/terrain/outputs.h"
#include "jobs/terrain/sim/erosion.h"
#include "jobs/terrain/sim/landform.h"
#include "jobs/terrain/sim/simd.h"
#include "jobs/terrain/sim/spawn_pad.h"
#include "kiln/v1/terrain.pb.h"
#include "render/landscape/relief.h"

namespace kiln::terrain {
namespace {

using Job = v1::TerrainJob;

Engine EngineOf(const Job& job) {
  if (job.engine() == Job::ENGINE_UNREAL) return Engine::kUnreal;
  return job.engine() == Job::ENGINE_UNITY ? Engine::kUnity : Engine::kGodot;
}

// The manifest, with the job's overrides.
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
  FitToEngine(EngineOf(job), job.manifest(), world->site, problems);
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

// `bytes` are those of `file`.
std::optional<Heightmap> ReadWithSidecars(std::string_view bytes, const std::string& file, const World& world,
                                          const InputTree& inputs, Problems& problems) {
  Sidecars sidecars;
  for (const auto& [path, content] : FindSidecars(file, inputs)) {
    if (!(sidecars.*content).empty()) continue;
    std::optional<std::string> text = inputs.Read(path, problems);
    if (!text) return std::nullopt;
    sidecars.*content = *std::move(text);
  }
  return ReadHeightmap(bytes, file, world.source.raw_width, problems, sidecars,
                       world.gives_quad ? GroundSize::kOptional : GroundSize::kRequired);
}

class Build {
 public:
  Build(const Job& job, World world, const InputTree& inputs, Context& context)
      : job_(job),
        world_(std::move(world)),
        inputs_(inputs),
        context_(context),
        stages_([&context](double done) { return context.Advance(done); }) {}

  absl::Status Run(bool hand_over, OutputTree& outputs) {
    KILN_RETURN_IF_ERROR(stages_.Run("source", 0.05, [&] { MakeSource(); }));
    if (context_.problems().has_errors()) return absl::OkStatus();
    KILN_RETURN_IF_ERROR(Shape());
    KILN_RETURN_IF_ERROR(stages_.Run("preview", 0.76, [&] { landscape_.preview = DrawRelief(Relief()); }));
    if (hand_over)
      KILN_RETURN_IF_ERROR(HandOverLand(world_, landscape_.heights, DrawCover(Relief()), outputs));
    const OutputFormats delivery{EngineOf(job_), ExtensionsOf(job_)};
    KILN_RETURN_IF_ERROR(stages_.Run("write", 1, [&](const ProgressCallback& on_progress) {
      return WriteLandscape(world_, landscape_, delivery, outputs, on_progress);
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
    std::optional<std::string> bytes;
    if (source_file_ = job_.source_file(); !source_file_.empty()) {
      bytes = inputs_.Read(source_file_, problems);
    } else if ((bytes =
                    inputs_.ReadReference({job_.manifest(), "/source/path"}, world_.source.path, problems))) {
      source_file_ = inputs_.Resolve(job_.manifest(), world_.source.path)->path;
    }
    if (!bytes) return std::nullopt;
    std::optional<Heightmap> heightmap = ReadWithSidecars(*bytes, source_file_, world_, inputs_, problems);
    bytes.reset();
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
    const int64_t lost = std::count_if(heights.cells.begin(), heights.cells.end(), [&](float height) {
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

// landscape.json has some of the same keys.
std::vector<std::string> ClaimManifest(const Candidate& candidate, const InputTree& /*inputs*/) {
  return IsWorld(candidate) ? std::vector{candidate.path} : std::vector<std::string>();
}

std::vector<std::string> ListManifestNeeds(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files = Forecast::FilesFor(path, inputs);
  Problems ignored;
  const std::optional<World> world =
      ReadManifest(inputs.Read(path, ignored).value_or(""), path, false, ignored);
  if (const auto found = world ? inputs.Resolve(path, world->source.path) : std::nullopt) {
    files.push_back(found->path);
    for (const FoundSidecar& sidecar : FindSidecars(found->path, inputs)) files.push_back(sidecar.path);
  }
  return files;
}

// With an empty `source`, the manifest's own path is followed.
absl::Status ValidateWithSource(const std::string& path, const std::string& source, const InputTree& inputs,
                                Context& context) {
  Problems& problems = context.problems();
  const std::optional<std::string> text = inputs.Read(path, problems);
  const std::optional<World> world = text ? ReadManifest(*text, path, false, problems) : std::nullopt;
  if (!world || world->source.kind != Source::Kind::kFile) return absl::OkStatus();
  const std::string& reference = world->source.path;
  const std::string file =
      source.empty() ? inputs.Resolve(path, reference).value_or(InputTree::Resolved()).path : source;
  if (file.empty() && Forecast(path, inputs).Makes(reference)) return absl::OkStatus();
  const std::optional<std::string> bytes =
      source.empty() ? inputs.ReadReference({path, "/source/path"}, reference, problems)
                     : inputs.Read(source, problems);
  if (bytes) ReadWithSidecars(*bytes, file, *world, inputs, problems);
  return absl::OkStatus();
}

absl::Status ValidateManifest(const std::string& path, const InputTree& inputs, Context& context) {
  return ValidateWithSource(path, "", inputs, context);
}

// After the landscape's task, which is the first.
void PlanFilm(const v1::Recording& recording, v1::Plan& plan) {
  v1::PlannedTask& task = *plan.add_tasks();
  task.set_name(recording.name());
  task.add_dependencies()->set_from_folder(std::string(kHandoverFolder));
  v1::TerrainTask spec;
  *spec.mutable_recording() = recording;
  task.mutable_spec()->PackFrom(spec);
}

class TerrainRunner : public TypedRunner<Job, v1::TerrainTask> {
 public:
  absl::Status Plan(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) override {
    TaskInputs files(inputs);
    files.Add(job.manifest());
    Problems left_for_the_task;
    const std::optional<World> world = ReadWorld(job, inputs, left_for_the_task);
    std::string source = job.source_file();
    if (!source.empty()) {
      files.Add(source);
    } else if (world) {
      files.AddReference(job.manifest(), world->source.path);
      source = inputs.Resolve(job.manifest(), world->source.path).value_or(InputTree::Resolved()).path;
    }
    for (const FoundSidecar& sidecar : FindSidecars(source, inputs)) files.Add(sidecar.path);
    v1::PlannedTask& task = *plan.add_tasks();
    task.set_name(std::string(StemOf(job.manifest())));
    files.AssignTo(task);
    if (world) AddToFileSet(task, "world " + world->name);
    v1::TerrainTask spec;
    Job& rooted = *spec.mutable_job() = job;
    rooted.set_manifest(*PathBelow(task.root(), job.manifest()));
    if (!job.source_file().empty()) rooted.set_source_file(*PathBelow(task.root(), job.source_file()));
    rooted.clear_recording();
    spec.set_hand_over(job.has_recording());
    task.mutable_spec()->PackFrom(spec);
    if (job.has_recording()) PlanFilm(job.recording(), plan);
    return absl::OkStatus();
  }

  absl::Status Run(const v1::TerrainTask& task, const InputTree& inputs, Context& context,
                   OutputTree& outputs) override {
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

  std::vector<Validator> Validators() const override {
    return {{.format = "World.json",
             .claim = ClaimManifest,
             .validate = ValidateManifest,
             .list_needs = ListManifestNeeds,
             .validate_with_source = ValidateWithSource}};
  }
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<TerrainRunner>(); }

}  // namespace kiln::terrain
