// Checks a request for a recording, and works out what it will write.
#pragma once

#include <optional>
#include <string>

#include "base/numbered_name.h"
#include "base/status.h"
#include "formats/video/video_writer.h"
#include "jobs/kit/outputs.h"

namespace kiln {

namespace v1 {
class Recording;
}

// Browsers slow a GIF right down if its frames last under two hundredths of a second.
inline constexpr int kMaxGifFps = 50;
// The folder for the recording of a job that writes other files too.
inline constexpr const char* kRecordingFolder = "recording";

enum class Form { kMp4, kWebm, kGif, kPng, kExr };

// A recording's request, checked and with its defaults filled in.
struct RecordingSettings {
  // These two return the size of the output, in pixels.
  int zoomed_width() const { return width * zoom; }
  int zoomed_height() const { return height * zoom; }
  bool is_part() const { return part_frames > 0; }

  // The folder is within the output tree.
  std::string folder;
  std::string name;
  // Set if `name` stands for a file for each frame.
  std::optional<NumberedName> sequence;
  Form form = Form::kMp4;
  VideoQuality quality = VideoQuality::kStandard;
  int width = 0;
  int height = 0;
  int zoom = 0;
  double fps = 0;
  // The length that was asked for, even if this is a still.
  double seconds = 0;
  int first_frame = 0;
  int frames = 1;
  // If the task draws only some of the frames, these say which, counted from `first_frame`.
  int part_start = 0;
  int part_frames = 0;
  std::optional<double> hour;
  bool hud = true;
  bool transparent = false;
};

// Checks a request and fills in its defaults. An error names the flag at fault.
absl::StatusOr<RecordingSettings> SettingsOf(const v1::Recording& asked);

// Checks the path that was typed for --record, if any, against this machine's folders.
absl::Status CheckRecordPath(const std::string& typed);

// Turns a request into one for its first frame alone, as a draft.
void MakeStill(v1::Recording& recording);

// Returns what a recording writes, within `folder` of the output tree.
ExpectedOutput OutputOf(const v1::Recording& recording, const std::string& folder = "");

}  // namespace kiln
