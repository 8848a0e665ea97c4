#include "jobs/media/sheet/folder.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/media/json_formats.h"
#include "jobs/references.h"
#include "jobs/spelling.h"

namespace kiln {

namespace {

// Such a folder may be a game's own, with JSON files that are none of Kiln's business.
bool IsReadAsSheet(const Path& file, SheetParts parts) {
  const bool is_picture = HasEnding(file.native(), ".png");
  std::error_code error;
  const bool is_paired =
      std::filesystem::exists(Path(file).replace_extension(is_picture ? ".json" : ".png"), error);
  if (is_picture) return is_paired && parts == SheetParts::kAll;
  const ParsedCandidate json(file, Peek(file));
  return is_paired || (json.root && LooksLikeSheet(*json.root));
}

}  // namespace

void AddSheetFolder(const Path& folder, SheetParts parts, InputList& inputs) {
  const Path location = WithForwardSlashes(folder.native());
  inputs.AddFound(location, location / kSheetIndex);
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(location, error)) {
    const Path& file = entry.path();
    if (NamesHidden(file.filename()) || !HasEnding(file.native(), {".json", ".png"})) continue;
    IsReadAsSheet(file, parts) ? inputs.AddFound(location, file) : inputs.AddName(file);
  }
}

bool LooksLikeSheet(const JsonNode& root) {
  if (!root.IsObject() || root["frames"].IsArray() || root["frames"].IsObject()) return false;
  // A baked sprite's description has frames too, but no w or h.
  return (root["w"] || root["h"]) && (root["frames"] || root["fps"] || (root["w"] && root["h"]));
}

bool MayDescribeSheets(const Candidate& candidate) {
  const auto lies_beside = [&](const char* ending) {
    const Path picture = Path(candidate.path).replace_extension(ending);
    return FindIgnoringCase(picture.has_parent_path() ? picture.parent_path() : ".", picture.filename())
        .has_value();
  };
  return FileNameOf(candidate.path) == kSheetIndex || HasEnding(candidate.path, ".vfx.json") ||
         (candidate.root && (LooksLikeSheet(*candidate.root) || IsAtlas(*candidate.root))) ||
         lies_beside(".gif") ||
         (candidate.HasKey("fps") && (lies_beside(".png") || lies_beside(".apng") || lies_beside(".webp")));
}

bool HasNeededOptions(const JsonNode& root) {
  return root.IsObject() && root["frames"].IsNumber() && root["fps"] && root["w"] && root["h"];
}

std::vector<std::string> SheetsIn(const InputTree& inputs, const std::string& folder) {
  std::vector<std::string> names;
  for (const std::string& file : inputs.FilesBelow(folder)) {
    const std::string name(StemOf(file));
    if (file != OptionsPathOf(folder, name) || FileNameOf(file) == kSheetIndex || name.ends_with(".vfx"))
      continue;
    Problems ignored;
    const auto json = JsonDocument::Parse(inputs.Read(file, ignored).value_or(""), file, ignored);
    if (json ? LooksLikeSheet(json->root()) : inputs.Contains(PicturePathOf(folder, name)))
      names.push_back(name);
  }
  std::ranges::sort(names, NaturallyBefore);
  return names;
}

std::string OptionsPathOf(const std::string& folder, const std::string& name) {
  return JoinPath(folder, name + ".json");
}

std::string PicturePathOf(const std::string& folder, const std::string& name) {
  return JoinPath(folder, name + ".png");
}

const SheetOptions* SheetFolder::Find(const std::string& name) {
  const auto [entry, is_new] = options_.try_emplace(name);
  std::optional<SheetOptions>& options = entry->second;
  if (is_new) {
    const std::string file = OptionsPathOf(folder_, name);
    const std::optional<std::string> text = inputs_.Read(file, problems_);
    const auto json = text ? JsonDocument::Parse(*text, file, problems_) : nullptr;
    if (json) options = ReadSheetOptions(json->root(), problems_);
  }
  return options ? &*options : nullptr;
}

std::vector<std::string> SheetFolder::GroupOf(const std::string& name) {
  if (Find(name) == nullptr) return {};
  std::vector<std::string> group = {name};
  std::set<std::string> seen = {name};
  for (size_t i = 0; i < group.size(); ++i) {
    const std::string file = OptionsPathOf(folder_, group[i]);
    for (const std::string& other : Find(group[i])->with) {
      if (!inputs_.Contains(OptionsPathOf(folder_, other))) {
        problems_.Error(
            "missing-sheet", {file, "/with"},
            fmt::format(R"(there is no sheet "{}" beside it; pack that, or take it out of "with")", other));
      } else if (seen.insert(other).second && Find(other) != nullptr) {
        group.push_back(other);
      }
    }
  }
  return group;
}

std::set<std::string> SheetFolder::FilesOf(const std::vector<std::string>& names) {
  std::set<std::string> files;
  for (const std::string& name : names) {
    files.insert(OptionsPathOf(folder_, name));
    for (const std::string& each : GroupOf(name))
      files.insert({OptionsPathOf(folder_, each), PicturePathOf(folder_, each)});
  }
  std::erase_if(files, [&](const std::string& file) { return !inputs_.Contains(file); });
  return files;
}

}  // namespace kiln
