// What both halves know of a TownJob.
#pragma once

#include "kiln/v1/town.pb.h"

namespace kiln::town {

// Of the output tree.
inline constexpr const char* kGuidesFolder = "guides";
inline constexpr const char* kExportFolder = "export";
// In each guide's header.
inline constexpr const char* kGuideMark = "Kiln guide";

// A town is not pixel art, so it is drawn at full size.
inline v1::Recording WithTownDefaults(v1::Recording recording) {
  if (!recording.has_width()) recording.set_width(1280);
  if (!recording.has_height()) recording.set_height(720);
  if (!recording.has_zoom()) recording.set_zoom(1);
  return recording;
}

}  // namespace kiln::town
