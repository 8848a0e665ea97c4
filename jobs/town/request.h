// The names of a town's outputs, which both the command and the runner need.
#pragma once

#include "kiln/v1/town.pb.h"

namespace kiln::town {

// These are folders of the output tree.
inline constexpr const char* kGuidesFolder = "guides";
inline constexpr const char* kExportFolder = "export";
// Each guide has this in its header, until an artist paints over it.
inline constexpr const char* kGuideMark = "Kiln guide";

}  // namespace kiln::town
