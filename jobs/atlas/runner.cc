// Packs an atlas, and writes its pages and the files of each engine.
#include <algorithm>

#include "base/parallel.h"
#include "formats/atlas/packed_check.h"
#include "formats/atlas/packed_writer.h"
#include "formats/document/json_formats.h"
#include "formats/engines/godot.h"
#include "formats/engines/phaser.h"
#include "formats/picture/picture.h"
#include "formats/tiled/tileset_writer.h"
#include "jobs/atlas/contents.h"
#include "jobs/kit/options.h"

namespace kiln::atlas {
namespace {

using Job = v1::AtlasJob;

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) {
  v1::AtlasTask spec;
  *spec.mutable_job() = job;
  v1::PlannedTask& task = AddTask("atlas", spec, plan);
  AssignInputs(inputs.FilesBelow(""), inputs, task);
  AddToFileSet(task, "atlas");
  return absl::OkStatus();
}

absl::Status WritePages(const PackedAtlas& atlas, Context& context, OutputTree& outputs) {
  constexpr int kMaps = kAtlasMapNames.size();
  for (int page = 0; page < std::ssize(atlas.pages()); ++page) {
    KILN_RETURN_IF_ERROR(context.Advance(0.6 + 0.35 * Fraction(page, atlas.pages().size())));
    std::vector<absl::StatusOr<std::string>> files(kMaps);
    ParallelFor(kMaps, [&](int map) {
      if (atlas.HasMap(page, static_cast<AtlasMap>(map)))
        files[map] = EncodePng(atlas.DrawPage(page, static_cast<AtlasMap>(map)));
    });
    for (int i = 0; i < kMaps; ++i) {
      if (const auto map = static_cast<AtlasMap>(i); atlas.HasMap(page, map))
        KILN_RETURN_IF_ERROR(outputs.WriteEncoded(PageFileOf(page, map), files[i]));
    }
  }
  return absl::OkStatus();
}

absl::Status WriteEngineFiles(const Job& job, const PackedAtlas& atlas, OutputTree& outputs,
                              Problems& problems) {
  const auto wants = [&](const char* engine) { return std::ranges::count(job.engines(), engine) > 0; };
  if (wants("phaser")) KILN_RETURN_IF_ERROR(WritePhaserFiles(atlas, job.texture_key(), outputs));
  if (wants("godot3")) KILN_RETURN_IF_ERROR(WriteGodotFiles(atlas, GodotVersion::k3, outputs));
  if (wants("godot4")) KILN_RETURN_IF_ERROR(WriteGodotFiles(atlas, GodotVersion::k4, outputs));
  if (wants("tiled")) KILN_RETURN_IF_ERROR(tiled::WriteTilesets(atlas, outputs, problems));
  return absl::OkStatus();
}

absl::Status RunTask(const v1::AtlasTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  const Job job = WithDefaults(task.job());
  KILN_ASSIGN_OR_RETURN(Contents contents, ReadContents(job, inputs, context));
  if (context.problems().has_errors()) return absl::OkStatus();
  PackedAtlas& atlas = contents.atlas;
  atlas.Pack(job.max_size(), job.padding());
  context.Count("frames", static_cast<double>(atlas.frames.size()));
  context.Count("stored_frames", static_cast<double>(atlas.cutout_count()));
  context.Count("pages", static_cast<double>(atlas.pages().size()));
  context.Count("fill", atlas.Fill());
  KILN_RETURN_IF_ERROR(WritePages(atlas, context, outputs));
  KILN_RETURN_IF_ERROR(outputs.Write(kAtlasFile, PackedAtlasJson(atlas)));
  KILN_RETURN_IF_ERROR(outputs.Write(kAnimationsFile, AnimationsJson(atlas, contents.wardrobes)));
  return WriteEngineFiles(job, atlas, outputs, context.problems());
}

std::vector<std::string> ClaimAtlas(const Candidate& candidate, const InputTree& inputs) {
  if (!IsPackedAtlas(candidate)) return {};
  std::vector<std::string> files = {candidate.path};
  for (const std::string& reference : FilesOfPackedAtlas(*candidate.root)) {
    if (const auto found = inputs.Resolve(candidate.path, reference)) files.push_back(found->path);
  }
  return files;
}

absl::Status ValidateAtlas(const std::string& path, const InputTree& inputs, Context& context) {
  return CheckPackedAtlas(path, inputs, context.problems(), context.Progress());
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  return RunnerOf(PlanJob, RunTask, {.validators = {{"packed atlas", ClaimAtlas, ValidateAtlas}}});
}

}  // namespace kiln::atlas
