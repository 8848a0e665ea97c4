// The task that writes vfx.json, after those that make sheets.
#pragma once

#include "formats/sheet/folder.h"
#include "jobs/kit/job.h"

namespace kiln {

// Adds the index's task, which depends on every task so far. It also reads the sheets already in `folder`,
// except the `replaced` ones. It is an error if a new sheet would overwrite anything but a sheet.
void PlanSheetIndex(const google::protobuf::Message& spec, const InputTree& inputs,
                    const std::optional<std::string>& folder, const std::set<std::string>& replaced,
                    Problems& problems, v1::Plan& plan);

// Writes a sheet's files, and hands a copy of the JSON to the index's task.
absl::Status WriteSheet(const std::string& name, const Sheet& sheet, Context& context, OutputTree& outputs);

absl::Status WriteSheetIndex(const InputTree& inputs, Context& context, OutputTree& outputs);

}  // namespace kiln
