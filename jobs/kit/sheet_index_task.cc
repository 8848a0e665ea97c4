#include "jobs/kit/sheet_index_task.h"

#include <fmt/core.h>

#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/picture/picture.h"
#include "formats/sheet/index.h"
#include "jobs/kit/handover.h"

namespace kiln {
namespace {

template <typename Test>
bool JsonPasses(const InputTree& inputs, const std::string& file, const Test& test) {
  const ParsedCandidate json(file, Peek(file, inputs));
  return json.root && test(*json.root);
}

bool IsOtherThanIndex(const JsonNode& root) {
  const auto is_entry = [&](std::string_view name) { return LooksLikeSheet(root[name]); };
  return !root.IsObject() || (!root.Keys().empty() && std::ranges::none_of(root.Keys(), is_entry));
}

// Reports each file that would be written over, unless it belongs to a sheet of exactly that name.
void CheckWhatIsReplaced(const InputTree& inputs, const std::string& folder,
                         const std::set<std::string>& replaced, Problems& problems) {
  const std::string index_path = JoinPath(folder, kSheetIndex);
  const ParsedCandidate index(index_path, Peek(index_path, inputs));
  if (index.root && IsOtherThanIndex(*index.root))
    problems.Error("duplicate-output", {index_path},
                   "this is not an index of sheets, and one would be written over it; use another folder");
  std::map<std::string, std::string> names;
  for (const std::string& name : replaced) {
    for (const std::string& file : {OptionsPathOf(folder, name), PicturePathOf(folder, name)})
      names[FoldPath(file)] = name;
  }
  for (const std::string& file : inputs.FilesBelow(folder)) {
    const auto found = names.find(FoldPath(file));
    if (found == names.end()) continue;
    const std::string& name = found->second;
    if (StemOf(file) != name) {
      problems.Error("duplicate-output", {file},
                     fmt::format("the sheet \"{}\" differs from this only in letter case, which some systems "
                                 "ignore; rename or delete one",
                                 name));
    } else if (!index.HasKey(name) && !JsonPasses(inputs, OptionsPathOf(folder, name), HasNeededOptions)) {
      problems.Error(
          "duplicate-output", {file},
          "this is not a sheet's file, and one would be written over it; use another folder or name");
    }
  }
}

void CheckAirIsLinked(const InputTree& inputs, const std::string& folder, const std::string& zone,
                      const std::set<std::string>& replaced, Problems& problems) {
  const std::string file = OptionsPathOf(folder, zone);
  for (const std::string& air : AirNamesOf(zone)) {
    if (replaced.contains(air) &&
        JsonPasses(inputs, file, [](const JsonNode& root) { return !root["with"]; }))
      problems.Warning(
          "missing-sheet", {file},
          fmt::format("it was packed without {}; pack it again, so that they are spawned together", air));
  }
}

}  // namespace

void PlanSheetIndex(const google::protobuf::Message& spec, const InputTree& inputs,
                    const std::optional<std::string>& folder, const std::set<std::string>& replaced,
                    Problems& problems, v1::Plan& plan) {
  v1::PlannedTask& task = AddTask(kSheetIndex, spec, plan);
  for (int i = 0; i + 1 < plan.tasks_size(); ++i) AddHandover(i, task);
  if (!folder) return;
  task.set_root(*folder);
  CheckWhatIsReplaced(inputs, *folder, replaced, problems);
  plan.add_replaceable_inputs(JoinPath(*folder, kSheetIndex));
  for (const std::string& name : replaced) {
    plan.add_replaceable_inputs(OptionsPathOf(*folder, name));
    plan.add_replaceable_inputs(PicturePathOf(*folder, name));
    if (JsonPasses(inputs, OptionsPathOf(*folder, name), HasNeededOptions))
      plan.add_replaceable_inputs(HeightsPathOf(*folder, name));
  }
  for (const std::string& name : SheetsIn(inputs, *folder)) {
    if (replaced.contains(name)) continue;
    const std::string file = OptionsPathOf(*folder, name);
    if (inputs.Contains(PicturePathOf(*folder, name))) {
      task.add_inputs(OptionsPathOf("", name));
      CheckAirIsLinked(inputs, *folder, name, replaced, problems);
    } else if (JsonPasses(inputs, file, HasNeededOptions)) {
      problems.Warning("missing-file", {file},
                       "it has no PNG, so the index leaves it out; pack it again, or delete this too");
    }
  }
}

absl::Status WriteSheet(const std::string& name, const Sheet& sheet, Context& context, OutputTree& outputs) {
  context.Count("sheets", 1);
  context.Count("frames", sheet.options.frames);
  const std::string text = OptionsText(sheet.options);
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(PicturePathOf("", name), EncodePng(sheet.picture)));
  if (sheet.options.heights)
    KILN_RETURN_IF_ERROR(outputs.WriteEncoded(HeightsPathOf("", name), EncodePng(sheet.heights)));
  KILN_RETURN_IF_ERROR(outputs.Write(OptionsPathOf(std::string(kHandoverFolder), name), text));
  return outputs.Write(OptionsPathOf("", name), text);
}

absl::Status WriteSheetIndex(const InputTree& inputs, Context& context, OutputTree& outputs) {
  Problems& problems = context.problems();
  IndexEntries entries;
  for (const std::string& file : inputs.FilesBelow("")) {
    const auto json = ReadJson(file, inputs, problems);
    const std::optional<SheetOptions> options =
        json ? ReadSheetOptions(json->root(), problems) : std::nullopt;
    if (!options) continue;
    const std::string name = file.substr(0, file.rfind('.'));
    entries[file] = json->root().Dump();
    context.Count("indexed", 1);
    for (const std::string& other : options->with) {
      if (inputs.Contains(OptionsPathOf("", other))) continue;
      problems.Warning(
          "missing-sheet", {},
          fmt::format(R"({} is spawned with "{}", which is not in the folder; pack that too)", name, other));
    }
  }
  return problems.has_errors() ? absl::OkStatus() : outputs.Write(kSheetIndex, SheetIndexText(entries));
}

}  // namespace kiln
