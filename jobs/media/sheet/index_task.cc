#include "jobs/media/sheet/index_task.h"

#include <fmt/core.h>

#include "jobs/handover.h"
#include "jobs/media/json_writer.h"
#include "jobs/media/picture.h"

namespace kiln {

v1::PlannedTask& PlanSheetIndex(const InputTree& inputs, const std::optional<std::string>& folder,
                                const std::set<std::string>& replaced, v1::Plan& plan) {
  v1::PlannedTask& task = *plan.add_tasks();
  task.set_name(kSheetIndex);
  for (int i = 0; i + 1 < plan.tasks_size(); ++i) {
    v1::Dependency& dependency = *task.add_dependencies();
    dependency.set_task(i);
    dependency.set_from_folder(std::string(kHandoverFolder));
  }
  if (!folder) return task;
  task.set_root(*folder);
  for (const std::string& name : SheetsIn(inputs, *folder)) {
    if (!replaced.contains(name) && inputs.Contains(PicturePathOf(*folder, name)))
      task.add_inputs(OptionsPathOf("", name));
  }
  return task;
}

absl::Status WriteSheet(const std::string& name, const Sheet& sheet, Context& context, OutputTree& outputs) {
  context.Count("sheets", 1);
  context.Count("frames", sheet.options.frames);
  const std::string text = OptionsText(sheet.options);
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(PicturePathOf("", name), EncodePng(sheet.picture)));
  KILN_RETURN_IF_ERROR(outputs.Write(OptionsPathOf(std::string(kHandoverFolder), name), text));
  return outputs.Write(OptionsPathOf("", name), text);
}

absl::Status WriteSheetIndex(const InputTree& inputs, Context& context, OutputTree& outputs) {
  Problems& problems = context.problems();
  // Each sheet's JSON as it is written, on a line of its own, which keeps differences short.
  std::string lines;
  for (const std::string& file : inputs.FilesBelow("")) {
    const std::optional<std::string> text = inputs.Read(file, problems);
    const auto json = text ? JsonDocument::Parse(*text, file, problems) : nullptr;
    const std::optional<SheetOptions> options =
        json ? ReadSheetOptions(json->root(), problems) : std::nullopt;
    if (!options) continue;
    const std::string name = file.substr(0, file.rfind('.'));
    const std::string key = JsonValue(name).Text();
    lines += fmt::format("{}\n  {}: {}", lines.empty() ? "" : ",", key.substr(0, key.size() - 1),
                         json->root().Dump());
    context.Count("indexed", 1);
    for (const std::string& other : options->with) {
      if (inputs.Contains(OptionsPathOf("", other))) continue;
      problems.Warning(
          "missing-sheet", {},
          fmt::format(R"({} is spawned with "{}", which is not in the folder; pack that too)", name, other));
    }
  }
  return problems.has_errors() ? absl::OkStatus() : outputs.Write(kSheetIndex, '{' + lines + "\n}\n");
}

}  // namespace kiln
