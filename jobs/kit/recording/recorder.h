// The one way from moving pictures to files.
#pragma once

#include <functional>

#include "base/progress.h"
#include "formats/trees.h"
#include "jobs/kit/recording/settings.h"
#include "render/stage/movie.h"

namespace kiln {

class Context;

// Encodes the frames that `produce` passes to its sink, on another thread. The sink waits while the encoder
// is behind, so only a few frames exist at once. Nothing else may use `outputs` meanwhile.
absl::Status RecordFrames(const RecordingSettings& settings,
                          const std::function<absl::Status(const FrameSink&)>& produce, OutputTree& outputs);

inline Screen ScreenOf(const RecordingSettings& settings) {
  return {{settings.width, settings.height}, settings.fps, settings.transparent};
}

// Films a movie on the context's device, and reports progress from `done_before` to 1.
absl::Status RecordMovie(Movie& movie, const RecordingSettings& settings, double done_before,
                         Context& context, OutputTree& outputs);

// SettingsOf for a task, which reports a fault and warns of what will be ignored.
std::optional<RecordingSettings> ReadRecording(const v1::Recording& recording, Problems& problems);

}  // namespace kiln
