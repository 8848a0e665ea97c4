// What a gallery's command, plan and tasks share.
#pragma once

#include "kiln/v1/gallery.pb.h"

namespace kiln::gallery {

// Returns what a job records. A contact sheet is a recording of one frame.
inline v1::Recording RecordingOf(const v1::GalleryJob& job) {
  v1::Recording recording = job.recording();
  if (!job.contact_sheet().empty()) recording.set_name(job.contact_sheet());
  return recording;
}

}  // namespace kiln::gallery
