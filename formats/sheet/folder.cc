#include "formats/sheet/folder.h"

#include <fmt/core.h>

#include "base/tree_path.h"
#include "formats/references.h"

namespace kiln {

bool LooksLikeSheet(const JsonNode& root) {
  if (!root.IsObject() || root["frames"].IsArray() || root["frames"].IsObject()) return false;
  // A baked sprite's description has frames too, but no w or h.
  return (root["w"] || root["h"]) && (root["frames"] || root["fps"] || (root["w"] && root["h"]));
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
    const auto json = ReadJson(file, inputs, ignored);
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

std::string HeightsPathOf(const std::string& folder, const std::string& name) {
  return JoinPath(folder, name + std::string(kHeightsEnding));
}

std::string OptionsPathOfHeights(const std::string& path) {
  return path.ends_with(kHeightsEnding) ? path.substr(0, path.size() - kHeightsEnding.size()) + ".json" : "";
}

const SheetOptions* SheetFolder::Find(const std::string& name) {
  const auto [entry, is_new] = options_.try_emplace(name);
  std::optional<SheetOptions>& options = entry->second;
  if (is_new) {
    const auto json = ReadJson(OptionsPathOf(folder_, name), inputs_, problems_);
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
      files.insert(
          {OptionsPathOf(folder_, each), PicturePathOf(folder_, each), HeightsPathOf(folder_, each)});
  }
  std::erase_if(files, [&](const std::string& file) { return !inputs_.Contains(file); });
  return files;
}

}  // namespace kiln
