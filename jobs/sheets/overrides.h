#pragma once

#include "base/status.h"
#include "formats/sheet/options.h"
#include "kiln/v1/sheets.pb.h"

namespace kiln::sheets {

// Whether they say how to cut pictures up.
bool Cuts(const v1::SheetOverrides& overrides);

// Those for cutting count only `with_cuts`. An error names the flag at fault.
absl::Status ApplyOverrides(const v1::SheetOverrides& overrides, bool with_cuts, GivenOptions& options);

}  // namespace kiln::sheets
