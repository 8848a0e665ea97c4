// Makes a pack's pictures, and gives `kiln check` its rules for packs.
#include <fmt/core.h>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/opened_pack.h"
#include "formats/artpack/pictures.h"
#include "formats/picture/picture.h"
#include "jobs/pack/steps.h"

namespace kiln::pack {
namespace {

absl::Status MakePictures(const v1::PackTask::Pictures& task, const InputTree& inputs, Context& context,
                          OutputTree& outputs) {
  const std::optional<art::Recipe> recipe = art::Recipe::FromKey(task.key());
  if (!recipe) return absl::InternalError("the task's key is damaged");
  std::array<Image, art::kSurfaceMaps> sources;
  for (int map = 0; map < art::kSurfaceMaps; ++map) {
    if (recipe->paths[map].empty()) continue;
    // The plan has opened it, so a failure is the machine's.
    KILN_ASSIGN_OR_RETURN(sources[map],
                          DecodePicture(inputs.Read(recipe->paths[map], context.problems()).value_or("")));
    KILN_RETURN_IF_ERROR(context.Advance(0));
  }
  const absl::StatusOr<std::string> record =
      MakeRecord(*recipe, std::move(sources), {task.width(), task.height()}, context.Progress());
  // A block has a byte for each texel.
  if (record.ok()) context.Count("texels", static_cast<double>(record->size()));
  return outputs.WriteEncoded(kRecordFile, record);
}

// Recognises the name that Notepad gives a manifest when Windows hides extensions.
bool IsMisnamedManifest(const std::string& path) {
  return AsciiLower(FileNameOf(path)) == "manifest.toml.txt";
}

std::vector<std::string> ClaimPack(const Candidate& candidate, const InputTree& inputs) {
  if (IsMisnamedManifest(candidate.path)) return {candidate.path};
  return art::IsPackPath(inputs, candidate.path) ? art::FilesOfPack(inputs, candidate.path)
                                                 : std::vector<std::string>();
}

absl::Status ValidatePack(const std::string& path, const InputTree& inputs, Context& context) {
  if (IsMisnamedManifest(path)) {
    art::RefusePack("pack-toml", {path}, "the game looks for manifest.toml; take .txt off the name",
                    context.problems());
    return absl::OkStatus();
  }
  KILN_ASSIGN_OR_RETURN(const art::OpenedPack pack,
                        art::OpenPack(inputs, path, context.threads(), context.Progress()));
  if (!pack.is_refused && pack.source->packed() == nullptr) CheckPackedSize(pack, context.problems());
  for (const Problem& problem : pack.AllProblems()) context.problems().Add(problem);
  // This is only a note, as the file is sound for the client that it was packed for.
  if (pack.one_form_materials > 0) {
    context.Print(fmt::format("{} has {} that only one form of the client draws; pack its folder again",
                              FileNameOf(path), CountOf(pack.one_form_materials, "material")));
  }
  return absl::OkStatus();
}

absl::Status RunTask(const v1::PackTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  return task.has_pictures() ? MakePictures(task.pictures(), inputs, context, outputs)
                             : Bind(task.binding(), inputs, context, outputs);
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  return RunnerOf(PlanPack, RunTask, {.validators = {{"art packs", ClaimPack, ValidatePack}}});
}

}  // namespace kiln::pack
