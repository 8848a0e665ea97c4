// Records frames as a video, a GIF or pictures. Every kind that writes something moving goes through here.
#pragma once

#include <functional>

#include "base/progress.h"
#include "formats/trees.h"
#include "jobs/kit/recording/settings.h"
#include "render/core/movie.h"

namespace kiln {

class Context;

// A part of a recording hands over these two files: its frames, and the name of the recording's folder.
inline constexpr const char* kPartFramesFile = "frames";
inline constexpr const char* kPartFolderFile = "folder";

// Passes each frame of a recording to a sink, in order.
using FrameProducer = std::function<absl::Status(const FrameSink&)>;

// Encodes the frames that `produce` gives, on another thread. The sink waits while the encoder
// is behind, so only a few frames exist at once. Nothing else may use `outputs` meanwhile.
absl::Status RecordFrames(const RecordingSettings& settings, const FrameProducer& produce,
                          OutputTree& outputs);

inline Screen ScreenOf(const RecordingSettings& settings) {
  return {{settings.width, settings.height}, settings.fps, settings.transparent};
}

// Draws a movie on the context's device and encodes it. It reports progress from `done_before` to 1.
absl::Status RecordMovie(Movie& movie, const RecordingSettings& settings, double done_before,
                         Context& context, OutputTree& outputs);

// Calls SettingsOf, and reports its error as a problem of the task.
std::optional<RecordingSettings> ReadRecording(const v1::Recording& recording, Problems& problems);

}  // namespace kiln
