#include "jobs/scene/sheets.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/sprite/views.h"

namespace kiln::scene {

std::string ReferenceToSheet(std::string name, const std::string& folder) {
  if (HasEnding(name, ".json") || HasEnding(name, ".png")) name.resize(name.rfind('.'));
  return JoinPath(folder, name + ".json");
}

void AddSheets(const Path& scene, const SceneFile& file, const std::optional<std::string>& folder,
               InputList& inputs) {
  const Path from = folder ? Path(*folder) / scene.filename() : scene;
  inputs.Add(from);
  std::vector<std::pair<Path, std::string>> wanted;
  wanted.reserve(file.sheets.size());
  for (const SheetName& sheet : file.sheets)
    wanted.emplace_back(from, ReferenceToSheet(sheet.name, folder ? "" : file.sheet_folder));
  std::set<Path> added;
  while (!wanted.empty()) {
    const std::optional<Path> json = inputs.AddReference(wanted.back().first, wanted.back().second);
    wanted.pop_back();
    if (!json || !added.insert(*json).second) continue;
    inputs.AddReference(*json, json->stem().string() + ".png");
    inputs.AddReference(*json, HeightsPathOf("", json->stem()));
    Problems left_for_the_job;
    GivenOptions options;
    if (const auto document = JsonDocument::Parse(inputs.ContentOf(*json).value_or(""), "", left_for_the_job))
      ReadOptions(document->root(), options);
    for (const std::string& other : options.with.value_or(std::vector<std::string>()))
      wanted.emplace_back(*json, other + ".json");
  }
}

std::vector<SheetFiles> FindSheets(const std::string& scene, const SceneFile& file,
                                   const std::optional<std::string>& folder, const InputTree& inputs,
                                   Problems& problems) {
  std::vector<SheetFiles> sheets;
  for (const SheetName& sheet : file.sheets) {
    const auto found = inputs.Resolve(folder ? JoinPath(*folder, "scene") : scene,
                                      ReferenceToSheet(sheet.name, folder ? "" : file.sheet_folder));
    if (found) {
      sheets.push_back({std::string(FolderOf(found->path)), std::string(StemOf(found->path)), sheet.place});
      continue;
    }
    const std::string where = folder                      ? "in --sheets"
                              : file.sheet_folder.empty() ? "beside this file"
                                                          : fmt::format("in \"{}\"", file.sheet_folder);
    problems.Error(
        "missing-sheet", sheet.place,
        fmt::format(
            R"(there is no sheet "{}" {}; pack it, or say where it is with "sheet_folder" or --sheets)",
            Printable(sheet.name, 300), where));
  }
  return sheets;
}

void CheckProjection(const Sheet& sheet, const Place& place, const Projection& scenes, Problems& problems) {
  std::vector<const Sheet*> group = sheet.companions;
  group.push_back(&sheet);
  for (const Sheet* each : group) {
    const Projection own = each->options.projection.value_or(scenes);
    if (own == scenes) continue;
    problems.Error(
        "mixed-projections", place,
        fmt::format("this sheet{} was baked for {}, but the scene's sprites are for {}; bake it with their "
                    "--projection and --tile",
                    each == &sheet ? "" : "'s companion", DescribeProjection(own),
                    DescribeProjection(scenes)));
  }
}

}  // namespace kiln::scene
