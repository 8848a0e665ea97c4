#include "jobs/vfx/validators.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/job.h"
#include "jobs/media/effects/character_table.h"
#include "jobs/media/effects/library.h"

namespace kiln::vfx {
namespace {

bool HoldsEffects(const Candidate& candidate) {
  const auto is_stray_effect = [&](std::string_view key) {
    return (*candidate.root)[key].IsObject() && (*candidate.root)[key]["layers"].IsArray() &&
           (*candidate.root)[key]["layers"].At(0)["shape"];
  };
  return std::any_of(candidate.keys.begin(), candidate.keys.end(), is_stray_effect) ||
         candidate.HasKey("effects") || candidate.HasKey("palettes") ||
         candidate.ListsObjectsWith("catalogue", "key") || FileNameOf(candidate.path) == "effects.json";
}

// The effects files of a folder may use each other, so they are checked together, with any JSON there that is
// too damaged to tell.
std::vector<std::string> EffectsFilesBeside(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files;
  for (const std::string& file : inputs.FilesBelow(std::string(FolderOf(path)))) {
    if (FolderOf(file) != FolderOf(path) || !HasEnding(file, ".json")) continue;
    Problems ignored;
    const auto json = JsonDocument::Parse(inputs.Read(file, ignored).value_or(""), file, ignored);
    if (!json || HoldsEffects({file, json->root().Keys(), json->root()})) files.push_back(file);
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
  const bool is_table =
      candidate.HasKey("model") &&
      (candidate.HasKey("actions") || candidate.HasKey("hand") || candidate.HasKey("height") ||
       candidate.HasKey("hide") || candidate.keys.size() == 1);
  return is_table ? std::vector{candidate.path} : std::vector<std::string>();
}

absl::Status ValidateTable(const std::string& path, const InputTree& inputs, Context& context) {
  if (const auto text = inputs.Read(path, context.problems()))
    ReadCharacterTable(*text, path, context.problems());
  return absl::OkStatus();
}

}  // namespace

std::vector<Validator> Validators() {
  return {{"effects", ClaimEffects, ValidateEffects}, {"character table", ClaimTable, ValidateTable}};
}

}  // namespace kiln::vfx
