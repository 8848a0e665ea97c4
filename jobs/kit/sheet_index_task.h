// The task that writes vfx.json, after those that make sheets.
#pragma once

#include "formats/sheet/folder.h"
#include "jobs/kit/job.h"

namespace kiln {

// Adds one that depends on every task so far. It also reads the sheets of `folder`, but for the `replaced`.
// It is an error if those would be written over anything but sheets.
v1::PlannedTask& PlanSheetIndex(const InputTree& inputs, const std::optional<std::string>& folder,
                                const std::set<std::string>& replaced, Problems& problems, v1::Plan& plan);

// NAME.png and NAME.json, and the index task's copy of that.
absl::Status WriteSheet(const std::string& name, const Sheet& sheet, Context& context, OutputTree& outputs);

absl::Status WriteSheetIndex(const InputTree& inputs, Context& context, OutputTree& outputs);

}  // namespace kiln
