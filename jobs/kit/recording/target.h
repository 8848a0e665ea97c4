// Where a recording goes, as a client sees it.
#pragma once

#include <string>

#include "base/status.h"
#include "jobs/kit/outputs.h"

namespace kiln {

namespace v1 {
class Recording;
}

// Checks the path that was typed for --record, if any, against this machine's folders.
absl::Status CheckRecordPath(const std::string& typed);

// Returns what a recording writes, within `folder` of the output tree.
ExpectedOutput OutputOf(const v1::Recording& recording, const std::string& folder = "");

}  // namespace kiln
