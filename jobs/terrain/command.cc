// `kiln terrain`: its flags, its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/heightmap/sidecars.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/recording/flags.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/kit/spec_checks.h"
#include "jobs/terrain/file_names.h"
#include "jobs/terrain/manifest.h"
#include "kiln/v1/terrain.pb.h"

namespace kiln::terrain {
namespace {

using Job = v1::TerrainJob;

const std::map<std::string, Job::Engine> kEngines = {
    {"unreal", Job::ENGINE_UNREAL}, {"unity", Job::ENGINE_UNITY}, {"godot", Job::ENGINE_GODOT}};
const std::map<std::string, Job::Format> kFormats = {
    {"png", Job::FORMAT_PNG}, {"r16", Job::FORMAT_R16}, {"raw", Job::FORMAT_RAW}, {"exr", Job::FORMAT_EXR}};

void AddSidecars(const std::optional<Path>& source, InputList& inputs) {
  if (!source) return;
  for (const SidecarName& name : SidecarNamesOf(WithForwardSlashes(source->native()))) {
    inputs.AddReference(*source, name.reference);
  }
}

// Adds the manifest's source and its sidecars. Returns the source if the spec must name it.
std::optional<Path> AddSource(const std::string& manifest, const World& world, InputList& inputs) {
  if (world.source.kind != Source::Kind::kFile) return std::nullopt;
  std::optional<Path> elsewhere = inputs.AddReferenceOrPath(manifest, world.source.path);
  AddSidecars(elsewhere ? elsewhere : inputs.AddReference(manifest, world.source.path), inputs);
  return elsewhere;
}

void AddCompanions(const std::string& file, InputList& inputs) {
  const std::string bytes = inputs.ContentOf(file).value_or("");
  if (!IsWorld(ParsedCandidate(file, bytes))) return;
  Problems left_for_the_job;
  if (const std::optional<World> world = ReadManifest(bytes, file, false, left_for_the_job))
    AddSource(file, *world, inputs);
}

class TerrainCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    std::vector<Flag> flags = {
        {"MANIFEST", "", "World.json. Every key has a default, so {} will do", &manifest_},
        {"--seed", "N", "Replaces the manifest's seed", &seed_},
        {"--source-file", "FILE", "Take the heights from this PNG, GeoTIFF, EXR, ESRI ASCII or raw file",
         &source_file_},
        {"--source-elevation", "MIN MAX", "What that file's lowest and highest levels mean, in metres",
         &source_elevation_},
        {"--engine", "unreal|unity|godot", "Pick the size, format and import settings (default unreal)",
         &engine_},
        {"--format", "png|r16|raw|exr", "Write the heights in this format too", &formats_},
    };
    recording_.AddTo(flags, "Film an orbit of the lit landscape");
    return flags;
  }

  std::vector<Detour> Detours() const override { return recording_.DetourFrom(kRecordingFolder); }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(CheckFlags());
    inputs.Add(manifest_);
    Problems left_for_the_job;
    const std::optional<World> world = ReadManifest(inputs.ContentOf(manifest_).value_or(""), manifest_,
                                                    !source_file_.empty(), left_for_the_job);
    if (world) world_name_ = world->name;
    if (!source_file_.empty()) {
      inputs.Add(source_file_);
      AddSidecars(source_file_, inputs);
    } else if (world) {
      source_file_ = AddSource(manifest_, *world, inputs).value_or("");
    }
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    job->set_manifest(inputs.TreePathOf(manifest_));
    if (seed_) job->set_seed(*seed_);
    if (!source_file_.empty()) job->set_source_file(inputs.TreePathOf(source_file_));
    if (source_elevation_) {
      job->mutable_source_elevation()->set_min_m(source_elevation_->first);
      job->mutable_source_elevation()->set_max_m(source_elevation_->second);
    }
    job->set_engine(kEngines.at(AsciiLower(engine_)));
    for (const std::string& name : formats_) {
      const Job::Format format = kFormats.at(AsciiLower(name));
      job->format() == Job::FORMAT_FOR_ENGINE ? job->set_format(format) : job->add_more_formats(format);
    }
    if (recording_.has_file()) recording_.Fill("", *job->mutable_recording());
    return job;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& spec) const override {
    const auto& job = static_cast<const Job&>(spec);
    std::vector<ExpectedOutput> outputs = {{kPreviewFile},
                                           {kDescriptionFile},
                                           {world_name_ + kHeightEnding + "png"},
                                           {world_name_ + kSplatEnding}};
    for (const std::string& extension : ExtensionsOf(job))
      outputs.push_back({world_name_ + kHeightEnding + extension});
    for (const char* ending : kMapEndings) outputs.push_back({world_name_ + ending});
    if (job.has_recording()) outputs.push_back(OutputOf(job.recording(), kRecordingFolder));
    return outputs;
  }

  std::string Title() const override {
    return std::string(FileNameOf(manifest_)) + (seed_ ? fmt::format(", seed {}", *seed_) : "");
  }

 private:
  absl::Status CheckFlags() const {
    for (const char* pattern :
         {"*.png", "*.tif", "*.tiff", "*.exr", "*.asc", "*.r16", "*.r32", "*.raw", "*.hgt"}) {
      if (!MatchesGlob(pattern, AsciiLower(manifest_))) continue;
      return absl::InvalidArgumentError(
          manifest_ +
          " is not a manifest; give one, which may hold just {}, and name this with --source-file");
    }
    if (seed_ && (*seed_ < 0 || *seed_ > UINT32_MAX)) {
      return absl::InvalidArgumentError(
          fmt::format("--seed must be from 0 to {}, not {}", UINT32_MAX, *seed_));
    }
    if (!kEngines.contains(AsciiLower(engine_))) {
      return absl::InvalidArgumentError("--engine must be unreal, unity or godot, not " + engine_);
    }
    for (const std::string& format : formats_) {
      KILN_RETURN_IF_ERROR(Require(kFormats.contains(AsciiLower(format)),
                                   "--format must be png, r16, raw, exr or github, not " + format));
    }
    KILN_RETURN_IF_ERROR(
        Require(recording_.has_file() || !recording_.has_options(),
                "flags such as --seconds, --size and --time need --record, such as --record orbit.mp4"));
    return recording_.Check();
  }

  std::string manifest_;
  std::string world_name_;
  std::string source_file_;
  std::string engine_ = "unreal";
  std::vector<std::string> formats_;
  std::optional<int64_t> seed_;
  std::optional<std::pair<double, double>> source_elevation_;
  RecordingFlags recording_;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  KILN_RETURN_IF_ERROR(RequireFilePaths({job.manifest()}));
  KILN_RETURN_IF_ERROR(RequireTreePaths({job.source_file()}));
  if (!Job::Engine_IsValid(job.engine()) || !Job::Format_IsValid(job.format()) ||
      !std::ranges::all_of(job.more_formats(), Job::Format_IsValid)) {
    return absl::InvalidArgumentError("the engine or the format is not one that this Kiln knows");
  }
  if (job.has_recording()) KILN_RETURN_IF_ERROR(SettingsOf(job.recording()).status());
  const double min = job.source_elevation().min_m();
  const double max = job.source_elevation().max_m();
  if (!job.has_source_elevation() || (min >= -kMaxElevationM && min < max && max <= kMaxElevationM)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      fmt::format("--source-elevation needs a minimum and a greater maximum, within {} m of 0, not {} and {}",
                  kMaxElevationM, min, max));
}

}  // namespace

JobKind Kind() {
  return {.name = "terrain",
          .summary = "Build and erode a landscape",
          .example = "kiln terrain World.json -o Heightmaps --seed 12",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<TerrainCommand>(); },
          .add_companions = AddCompanions};
}

}  // namespace kiln::terrain
