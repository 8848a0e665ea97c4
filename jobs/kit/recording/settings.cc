#include "jobs/kit/recording/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "jobs/kit/options.h"
#include "kiln/v1/recording.pb.h"

namespace kiln {
namespace {

std::optional<Form> FormOf(const std::string& name) {
  for (const auto& [extension, form] : {std::pair(".mp4", Form::kMp4),
                                        {".webm", Form::kWebm},
                                        {".gif", Form::kGif},
                                        {".png", Form::kPng},
                                        {".exr", Form::kExr}}) {
    if (HasEnding(name, extension)) return form;
  }
  return std::nullopt;
}

absl::Status ReadName(const std::string& name, RecordingSettings& settings) {
  const std::optional<Form> form = FormOf(name);
  KILN_RETURN_IF_ERROR(Require(
      form.has_value(),
      fmt::format("--record must name a file that ends in .mp4, .webm, .gif, .png or .exr, not \"{}\"",
                  Printable(name, 300))));
  settings.name = name;
  settings.form = *form;
  settings.sequence = NumberedName::Parse(name);
  if (!settings.sequence) return absl::OkStatus();
  KILN_RETURN_IF_ERROR(
      Require(!NumberedName::Parse(settings.sequence->suffix), "--record may have only one %d"));
  return Require(*form == Form::kPng || *form == Form::kExr,
                 "--record has a %d, but only .png and .exr frames are numbered");
}

absl::Status ReadTiming(const v1::Recording& recording, RecordingSettings& settings) {
  settings.seconds = recording.seconds();
  settings.fps = recording.fps();
  if (settings.form == Form::kGif)
    KILN_RETURN_IF_ERROR(RequireRange("A GIF's --fps", settings.fps, 0.01, kMaxGifFps));
  settings.first_frame = static_cast<int>(std::lround(recording.at_seconds() * settings.fps));
  const bool is_still = (settings.form == Form::kPng || settings.form == Form::kExr) && !settings.sequence;
  settings.frames =
      is_still ? 1 : std::max(static_cast<int>(std::lround(settings.seconds * settings.fps)), 1);
  settings.part_start = recording.part().first_frame();
  settings.part_frames = recording.part().frames();
  KILN_RETURN_IF_ERROR(Require(settings.part_start >= 0 && settings.part_frames >= 0 &&
                                   settings.part_frames <= settings.frames - settings.part_start,
                               "the part is not within the recording"));
  return Require(
      !settings.sequence || settings.frames <= limits::kSequenceFrames,
      fmt::format("--seconds and --fps make {} files, and the limit is {}; record it in parts with --at",
                  settings.frames, limits::kSequenceFrames));
}

absl::Status ReadSize(const v1::Recording& recording, RecordingSettings& settings) {
  settings.width = recording.width();
  settings.height = recording.height();
  settings.zoom = recording.zoom();
  return Require(std::max(settings.zoomed_width(), settings.zoomed_height()) <= limits::kRecordingPixels,
                 fmt::format("--size and --zoom make {}x{} pixels, and the limit is {} a side",
                             settings.zoomed_width(), settings.zoomed_height(), limits::kRecordingPixels));
}

}  // namespace

absl::StatusOr<RecordingSettings> SettingsOf(const v1::Recording& asked) {
  const v1::Recording recording = WithDefaults(asked);
  KILN_RETURN_IF_ERROR(CheckOptions(recording));
  RecordingSettings settings;
  KILN_RETURN_IF_ERROR(ReadName(recording.name(), settings));
  KILN_RETURN_IF_ERROR(ReadTiming(recording, settings));
  KILN_RETURN_IF_ERROR(ReadSize(recording, settings));
  if (recording.has_hour()) settings.hour = recording.hour();
  settings.quality = static_cast<VideoQuality>(recording.quality());
  settings.transparent = recording.transparent();
  KILN_RETURN_IF_ERROR(Require(
      !settings.transparent || settings.form != Form::kMp4,
      "MP4 has no alpha, so it cannot be --transparent; record .webm, .gif, or a sequence such as %04d.png"));
  settings.hud = !recording.no_hud() && !settings.transparent && settings.form != Form::kExr;
  KILN_RETURN_IF_ERROR(Require(
      !settings.transparent || settings.form != Form::kWebm || settings.quality < VideoQuality::k444,
      "WebM has alpha only with 4:2:0 colour; use --quality high, or record a sequence such as %04d.png"));
  return settings;
}

absl::Status CheckRecordPath(const std::string& typed) {
  namespace fs = std::filesystem;
  if (typed.empty()) return absl::OkStatus();
  const std::string file = WithForwardSlashes(typed);
  const std::string_view folder = FolderOf(file);
  KILN_RETURN_IF_ERROR(Require(!MatchesGlob("*%d*", folder) && !MatchesGlob("*%0?d*", folder) &&
                                   !MatchesGlob("*##*", FileNameOf(file)),
                               "--record numbers frames with %d or %04d in the file's own name"));
  std::error_code error;
  KILN_RETURN_IF_ERROR(Require(!file.ends_with('/') && !IsFolder(file), "--record " + file + " is a folder"));
  fs::path nearest = folder;
  while (nearest.has_relative_path() && !fs::exists(nearest, error)) nearest = nearest.parent_path();
  return Require(nearest.empty() || IsFolder(nearest),
                 "--record cannot write below " + nearest.string() + ", which is not a folder");
}

void MakeStill(v1::Recording& recording) {
  recording.set_name("draft.png");
  recording.clear_quality();
}

ExpectedOutput OutputOf(const v1::Recording& recording, const std::string& folder) {
  return {JoinPath(folder, recording.name()),
          NumberedName::Parse(recording.name()) ? ExpectedOutput::kSequence : ExpectedOutput::kFile};
}

}  // namespace kiln
