#include "jobs/kit/effect_inputs.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/effects/library.h"

namespace kiln {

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

}  // namespace kiln
