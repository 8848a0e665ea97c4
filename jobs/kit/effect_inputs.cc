#include "jobs/kit/effect_inputs.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/effects/art_files.h"
#include "formats/effects/character_table.h"
#include "jobs/kit/model_inputs.h"

namespace kiln {
namespace {

// Lists the names that are nearest to a missing file's, in the folder that it should be in and about `from`.
void AddNearestNames(const Path& from, const ArtFile& file, InputList& inputs) {
  const Path wanted = WithForwardSlashes(file.mention.text);
  std::vector<std::string> names;
  for (const auto& [folder, depth] : {std::pair(wanted.relative_path().parent_path(), 0), {Path(), 2}}) {
    for (const std::string& name : inputs.disk().ListFiles(from.parent_path() / folder, depth)) {
      if (file.CouldBe(name)) names.push_back(folder / name);
    }
  }
  for (const std::string& name : NearestNames(wanted.native(), names))
    inputs.AddNameNear(from, (from.parent_path() / name).lexically_normal());
}

}  // namespace

void AddEffectFiles(const Path& path, InputList& inputs) {
  const auto is_used = [&](std::string_view name) {
    if (!FolderOf(name).empty() || !HasEnding(name, ".json")) return false;
    const ParsedCandidate json(std::string(name), Peek(WithForwardSlashes((path / name).native())));
    if (!json.root || !IsOtherJson(*json.root)) return true;
    inputs.AddName(path / name);
    return false;
  };
  if (!inputs.AddFolder(path, is_used)) inputs.Add(path);
}

void AddEffectArt(const EffectFiles& typed, const EffectChooser& choose, InputList& inputs) {
  if (typed.paths.empty() && typed.catalogue.empty()) return;
  // The files are read here just as the job will read them, so that both choose the same effects.
  std::map<std::string, InputTree::Entry> entries;
  for (const auto& [path, input] : inputs.Inputs()) {
    entries[path] = {.location = input.location,
                     .unavailable = input.unavailable,
                     .extract = [location = input.location] { return Peek(location); }};
  }
  EffectFiles files{.catalogue = typed.catalogue.empty() ? "" : inputs.TreePathOf(typed.catalogue)};
  for (const std::string& path : typed.paths) files.paths.push_back(inputs.TreePathOf(path));
  Problems left_for_the_job;
  const EffectLibrary library(InputTree(entries), files, left_for_the_job);
  for (const std::string& key : choose(library)) {
    for (const ArtFile& file : ArtFilesOf(library.FindEffect(key, {}).value_or(Effect()))) {
      const Path& from = entries.at(file.mention.file).location;
      const std::optional<Path> added = inputs.AddReference(from, file.mention.text);
      if (!added) AddNearestNames(from, file, inputs);
      if (added && file.is_model) AddModelNeeds(*added, inputs);
    }
  }
}

void AddModelOfTable(const std::string& table, InputList& inputs) {
  Problems left_for_the_job;
  const auto read = ReadCharacterTable(inputs.ContentOf(table).value_or(""), table, left_for_the_job);
  const std::optional<Path> model = read ? inputs.AddReference(table, read->model) : std::nullopt;
  if (model) AddModelNeeds(*model, inputs);
}

void AddCharacter(const std::string& file, InputList& inputs) {
  inputs.Add(file);
  HasEnding(file, ".json") ? AddModelOfTable(file, inputs) : AddModelNeeds(file, inputs);
}

}  // namespace kiln
