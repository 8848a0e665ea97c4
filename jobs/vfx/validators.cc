#include "jobs/vfx/validators.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/effects/character_table.h"
#include "formats/effects/characters.h"
#include "formats/effects/library.h"
#include "jobs/forecast.h"
#include "jobs/kit/job.h"
#include "jobs/kit/model_inputs.h"

namespace kiln::vfx {
namespace {

// The effects files of a folder may use each other, so they are checked together, with any JSON there that is
// too damaged to tell.
std::vector<std::string> EffectsFilesBeside(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files;
  for (const std::string& file : inputs.FilesBelow(std::string(FolderOf(path)))) {
    if (FolderOf(file) != FolderOf(path) || !HasEnding(file, ".json")) continue;
    Problems ignored;
    const ParsedCandidate candidate(file, inputs.Read(file, ignored).value_or(""));
    if (!candidate.root || HoldsEffects(candidate)) files.push_back(file);
  }
  return files;
}

std::vector<std::string> ClaimEffects(const Candidate& candidate, const InputTree& inputs) {
  return HoldsEffects(candidate) ? EffectsFilesBeside(candidate.path, inputs) : std::vector<std::string>();
}

absl::Status ValidateEffects(const std::string& path, const InputTree& inputs, Context& context) {
  EffectLibrary(inputs, {EffectsFilesBeside(path, inputs)}, context.problems()).CheckAll();
  return absl::OkStatus();
}

std::vector<std::string> ClaimTable(const Candidate& candidate, const InputTree& /*inputs*/) {
  return IsCharacterTable(candidate) ? std::vector{candidate.path} : std::vector<std::string>();
}

std::vector<std::string> ListTableNeeds(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files = Forecast::FilesFor(path, inputs);
  Problems ignored;
  const auto table = ReadCharacterTable(inputs.Read(path, ignored).value_or(""), path, ignored);
  if (const auto model = table ? inputs.Resolve(path, table->model) : std::nullopt)
    AddFilesOfModel(model->path, inputs, files);
  return files;
}

absl::Status ValidateTable(const std::string& path, const InputTree& inputs, Context& context) {
  const std::optional<std::string> text = inputs.Read(path, context.problems());
  const auto table = text ? ReadCharacterTable(*text, path, context.problems()) : std::nullopt;
  if (!table || (!inputs.Resolve(path, table->model) && Forecast(path, inputs).Makes(table->model)))
    return absl::OkStatus();
  CharacterRequest order{.who = {.path = path}};
  for (const auto& [action, entry] : table->actions) order.actions.push_back(action);
  PictureCache pictures;
  LoadCharacter(order, inputs, pictures, context.problems());
  return absl::OkStatus();
}

}  // namespace

std::vector<Validator> Validators() {
  return {{"effects", ClaimEffects, ValidateEffects},
          {.format = "character table",
           .claim = ClaimTable,
           .validate = ValidateTable,
           .list_needs = ListTableNeeds}};
}

}  // namespace kiln::vfx
