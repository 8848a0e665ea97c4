// `kiln terrain`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/extensions.h"
#include "formats/heightmap/sidecars.h"
#include "formats/world/manifest.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/terrain/file_names.h"
#include "kiln/v1/terrain.pb.h"

namespace kiln::terrain {
namespace {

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

void AddMasks(const std::string& manifest, const World& world, InputList& inputs) {
  for (const MaskFile& mask : world.direction.Masks()) inputs.AddReference(manifest, mask.path);
}

void AddCompanions(const std::string& file, InputList& inputs) {
  const std::string bytes = inputs.ContentOf(file).value_or("");
  if (!IsWorld(ParsedCandidate(file, bytes))) return;
  Problems left_for_the_job;
  if (const std::optional<World> world = ReadManifest(bytes, file, false, left_for_the_job)) {
    AddSource(file, *world, inputs);
    AddMasks(file, *world, inputs);
  }
}

class Command : public TypedCommand<v1::TerrainCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    const v1::ElevationRange& range = job.source_elevation();
    KILN_RETURN_IF_ERROR(
        Require(!job.has_source_elevation() || range.min_m() < range.max_m(),
                fmt::format("--source-elevation needs a minimum and a greater maximum, not {} and {}",
                            range.min_m(), range.max_m())));
    KILN_RETURN_IF_ERROR(Require(job.eyes().empty() || job.has_recording(),
                                 "--eye needs --record, such as --record view.png"));
    KILN_RETURN_IF_ERROR(Require(!job.has_look_at() || !job.eyes().empty(), "--look-at needs --eye"));
    KILN_RETURN_IF_ERROR(
        Require(std::ranges::all_of(job.eyes(), [](const v1::ViewPoint& eye) { return eye.height_m() > 0; }),
                "--eye needs a height above the ground, such as 2"));
    return job.has_recording() ? SettingsOf(job.recording()).status() : absl::OkStatus();
  }

  static void MakeDraft(Job& job) {
    constexpr int kDraftVertices = 511;
    job.set_vertices(job.has_vertices() ? std::min(job.vertices(), kDraftVertices) : kDraftVertices);
    job.clear_tiles();
    job.clear_mesh();
    job.clear_formats();
    job.clear_recording();
    job.clear_eyes();
    job.clear_look_at();
  }

  absl::Status ListInputs(InputList& inputs) override {
    const std::string& manifest = job().manifest();
    KILN_RETURN_IF_ERROR(Require(
        !HasHeightmapExtension(manifest) && !HasEnding(manifest, ".png"),
        manifest + " is not a manifest; give one, which may hold just {}, and name this with --source-file"));
    KILN_RETURN_IF_ERROR(
        Require(!job().has_recording() || !job().recording().name().empty(),
                "flags such as --seconds, --size and --time need --record, such as --record orbit.mp4"));
    KILN_RETURN_IF_ERROR(CheckRecordPath(job().recording().name()));
    inputs.Add(manifest);
    const bool has_source = !job().source_file().empty();
    Problems left_for_the_job;
    const std::optional<World> world =
        ReadManifest(inputs.ContentOf(manifest).value_or(""), manifest, has_source, left_for_the_job);
    if (world) AddMasks(manifest, world_ = *world, inputs);
    if (has_source) {
      inputs.Add(job().source_file());
      AddSidecars(job().source_file(), inputs);
    } else if (world) {
      job().set_source_file(AddSource(manifest, *world, inputs).value_or(""));
    }
    return absl::OkStatus();
  }

  std::string Title() const override {
    return std::string(FileNameOf(job().manifest())) +
           (job().has_seed() ? fmt::format(", seed {}", job().seed()) : "");
  }

 private:
  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    std::vector<ExpectedOutput> outputs = {{kPreviewFile}, {kDescriptionFile}, {kWaterFile}, {kRoadsFile}};
    const int tiles = spec.tiles();
    for (const FileName& name : MapNamesOf(world_, spec)) {
      outputs.push_back({name.Whole()});
      for (int tile = 0; tile < tiles * tiles; ++tile)
        outputs.push_back({name.OfTile({tile % tiles, tile / tiles})});
    }
    for (const char* ending : kMeshEndings) {
      if (spec.mesh()) outputs.push_back({world_.name + ending});
    }
    if (spec.has_recording()) outputs.push_back(OutputOf(spec.recording(), kRecordingFolder));
    return outputs;
  }

  World world_;
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("terrain", "Build and erode a landscape",
                         "kiln terrain World.json -o Heightmaps --seed 12", AddCompanions);
}

}  // namespace kiln::terrain
