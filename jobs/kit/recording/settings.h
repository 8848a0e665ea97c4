#pragma once

#include <optional>
#include <string>

#include "base/numbered_name.h"
#include "base/status.h"

namespace kiln {

namespace v1 {
class Recording;
}

// Browsers slow a GIF right down if its frames last under two hundredths of a second.
inline constexpr int kMaxGifFps = 50;
// Where a job that writes other files too keeps its recording.
inline constexpr const char* kRecordingFolder = "recording";

enum class Form { kMp4, kWebm, kGif, kPng, kExr };
// In the order of v1::Recording::Quality, which describes them.
enum class Quality { kStandard, kDraft, kHigh, k444, kLossless };

// A recording's request, checked and with its defaults filled in.
struct RecordingSettings {
  // Those of the output, in pixels.
  int zoomed_width() const { return width * zoom; }
  int zoomed_height() const { return height * zoom; }
  bool is_part() const { return part_frames > 0; }

  // Within the output tree.
  std::string folder;
  std::string name;
  // Set if `name` stands for a file for each frame.
  std::optional<NumberedName> sequence;
  Form form = Form::kMp4;
  Quality quality = Quality::kStandard;
  int width = 640;
  int height = 360;
  int zoom = 2;
  double fps = 30;
  // As asked for, even of a still.
  double seconds = 9;
  int first_frame = 0;
  int frames = 1;
  // Set if the task draws only some of them, counted from the first.
  int part_start = 0;
  int part_frames = 0;
  std::optional<double> hour;
  bool hud = true;
  bool transparent = false;
};

// An error names the flag at fault.
absl::StatusOr<RecordingSettings> SettingsOf(const v1::Recording& recording);

}  // namespace kiln
