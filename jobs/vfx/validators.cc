// `kiln check` for effects files and character tables.
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/effects/art.h"
#include "formats/effects/character_table.h"
#include "formats/effects/characters.h"
#include "formats/effects/library.h"
#include "jobs/kit/effect_tasks.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/planned_outputs.h"
#include "jobs/vfx/steps.h"

namespace kiln::vfx {
namespace {

// The effects files of a folder may use each other, so they are checked together, with any JSON there that is
// too damaged to tell.
std::vector<std::string> EffectsFilesBeside(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files;
  for (const std::string& file : inputs.FilesBelow(std::string(FolderOf(path)))) {
    if (FolderOf(file) != FolderOf(path) || !HasEnding(file, ".json")) continue;
    const ParsedCandidate candidate(file, Peek(file, inputs));
    if (!candidate.root || HoldsEffects(candidate)) files.push_back(file);
  }
  return files;
}

std::vector<std::string> ClaimEffects(const Candidate& candidate, const InputTree& inputs) {
  return HoldsEffects(candidate) ? EffectsFilesBeside(candidate.path, inputs) : std::vector<std::string>();
}

// Besides the files that the effects show, it lists those whose names may be suggested for a missing one.
std::vector<std::string> ListArtNeeds(const std::string& path, const InputTree& inputs) {
  Problems ignored;
  const EffectLibrary library(inputs, {EffectsFilesBeside(path, inputs)}, ignored);
  std::vector<std::string> files;
  for (const std::string& key : library.UsersKeys()) {
    for (const ArtFile& file : ArtFilesOf(library.FindEffect(key, {}).value_or(Effect()))) {
      if (const auto found = inputs.Resolve(file.mention.file, file.mention.text)) {
        AddFilesOfArt(file, found->path, inputs, files);
        continue;
      }
      std::vector<std::string> others = inputs.FilesBelow("");
      std::erase_if(others, [&](const std::string& other) { return !file.CouldBe(other); });
      const std::string meant = JoinPath(FolderOf(file.mention.file), file.mention.text);
      std::ranges::copy(NearestNames(meant, others), std::back_inserter(files));
    }
  }
  return files;
}

absl::Status ValidateEffects(const std::string& path, const InputTree& inputs, Context& context) {
  const EffectLibrary library(inputs, {EffectsFilesBeside(path, inputs)}, context.problems());
  library.CheckAll();
  for (const std::string& key : library.UsersKeys()) {
    KILN_RETURN_IF_ERROR(context.Advance(0));
    Effect effect = library.FindEffect(key, {}).value_or(Effect());
    ArtLoader(inputs, context.problems()).Load(effect);
  }
  return absl::OkStatus();
}

std::vector<std::string> ListTableNeeds(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files = PlannedOutputs::FilesFor(path, inputs);
  AddFilesOfTable(path, inputs, files);
  return files;
}

absl::Status ValidateTable(const std::string& path, const InputTree& inputs, Context& context) {
  const std::optional<std::string> text = inputs.Read(path, context.problems());
  const auto table = text ? ReadCharacterTable(*text, path, context.problems()) : std::nullopt;
  if (!table || (!inputs.Resolve(path, table->model) && PlannedOutputs(path, inputs).WillWrite(table->model)))
    return absl::OkStatus();
  CharacterRequest request{.who = {.path = path}};
  for (const auto& [action, entry] : table->actions) request.actions.push_back(action);
  PictureCache pictures;
  LoadCharacter(request, inputs, pictures, context.problems());
  return absl::OkStatus();
}

}  // namespace

std::vector<Validator> Validators() {
  return {
      {.format = "effects", .claim = ClaimEffects, .validate = ValidateEffects, .list_needs = ListArtNeeds},
      {.format = "character table",
       .claim = ClaimAlone<IsCharacterTable>,
       .validate = ValidateTable,
       .list_needs = ListTableNeeds}};
}

}  // namespace kiln::vfx
