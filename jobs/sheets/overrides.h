#pragma once

#include "base/status.h"
#include "formats/sheet/options.h"
#include "kiln/v1/sheets.pb.h"

namespace kiln::sheets {

// Returns whether the overrides say how to cut pictures into frames.
bool Cuts(const v1::SheetOverrides& overrides);

// Applies the user's flags to a sheet, but those that cut pictures only `with_cuts`. An error names the flag.
absl::Status ApplyOverrides(const v1::SheetOverrides& overrides, bool with_cuts, GivenOptions& options);

}  // namespace kiln::sheets
