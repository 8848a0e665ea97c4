#include "jobs/kit/recording/flags.h"

#include <filesystem>

#include "base/numbered_name.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "kiln/v1/recording.pb.h"

namespace kiln {
namespace {

std::optional<v1::Recording::Quality> QualityNamed(const std::string& name) {
  for (const auto& [known, quality] : {std::pair("standard", v1::Recording::QUALITY_STANDARD),
                                       {"draft", v1::Recording::QUALITY_DRAFT},
                                       {"high", v1::Recording::QUALITY_HIGH},
                                       {"444", v1::Recording::QUALITY_444},
                                       {"4:4:4", v1::Recording::QUALITY_444},
                                       {"lossless", v1::Recording::QUALITY_LOSSLESS}}) {
    if (AsciiLower(name) == known) return quality;
  }
  return std::nullopt;
}

absl::Status CheckFile(const std::string& file) {
  namespace fs = std::filesystem;
  KILN_RETURN_IF_ERROR(Require(IsUtf8(FileNameOf(file)), "--record must name a file in UTF-8"));
  const std::string_view folder = FolderOf(file);
  KILN_RETURN_IF_ERROR(Require(!MatchesGlob("*%d*", folder) && !MatchesGlob("*%0?d*", folder) &&
                                   !MatchesGlob("*##*", FileNameOf(file)),
                               "--record numbers frames with %d or %04d in the file's own name"));
  std::error_code error;
  KILN_RETURN_IF_ERROR(Require(!fs::is_directory(file, error), "--record " + file + " is a folder"));
  fs::path nearest = folder;
  while (nearest.has_relative_path() && !fs::exists(nearest, error)) nearest = nearest.parent_path();
  return Require(nearest.empty() || fs::is_directory(nearest, error),
                 "--record cannot write below " + nearest.string() + ", which is not a folder");
}

}  // namespace

void RecordingFlags::AddTo(std::vector<Flag>& flags, const std::string& record_help,
                           const std::string& usual_size, const std::string& usual_zoom) {
  flags.insert(
      flags.end(),
      {{"--record", "FILE", record_help + ": .mp4, .webm, .gif, frames/%04d.png or .exr, or one .png",
        &file_},
       {"--seconds", "S", "The recording's length (default 9)", &seconds_},
       {"--fps", "N", "Frames in a second (default 30)", &fps_},
       {"--size", "WxH", "In texels (default " + usual_size + ")", &size_},
       {"--zoom", "N", "Make each texel N pixels wide (default " + usual_zoom + ")", &zoom_},
       {"--time", "HOUR", "The time of day, from 0 to 24 (default 12)", &hour_},
       {"--at", "SECONDS", "The moment of a still, or of the first frame (default 0)", &at_},
       {"--quality", "Q", "A video's: draft, standard, high, 444 or lossless (default standard)", &quality_},
       {"--part-seconds", "S", "Draw it in parts this long, for workers to share; 0 never does",
        &part_seconds_},
       {"--transparent", "", "Leave the background clear. Not in MP4", &transparent_},
       {"--no-hud", "", "Leave out captions", &no_hud_}});
}

bool RecordingFlags::has_options() const {
  return size_ || quality_ || seconds_ || fps_ || hour_ || at_ || part_seconds_ || zoom_ || no_hud_ ||
         transparent_;
}

std::vector<Detour> RecordingFlags::DetourFrom(const std::string& from) const {
  if (!file_) return {};
  return {DetourToFile(from, WithForwardSlashes(*file_))};
}

absl::Status RecordingFlags::Check() const {
  if (file_) KILN_RETURN_IF_ERROR(CheckFile(WithForwardSlashes(*file_)));
  KILN_RETURN_IF_ERROR(
      Require(!size_ || ParseSize(*size_), "--size must be like 640x360, not " + size_.value_or("")));
  return Require(!quality_ || QualityNamed(*quality_),
                 "--quality must be draft, standard, high, 444 or lossless, not " + quality_.value_or(""));
}

void RecordingFlags::Fill(const std::string& default_name, v1::Recording& recording) const {
  recording.set_name(file_ ? std::string(FileNameOf(WithForwardSlashes(*file_))) : default_name);
  if (seconds_) recording.set_seconds(*seconds_);
  if (fps_) recording.set_fps(*fps_);
  if (size_) {
    recording.set_width(ParseSize(*size_)->first);
    recording.set_height(ParseSize(*size_)->second);
  }
  if (zoom_) recording.set_zoom(*zoom_);
  if (part_seconds_) recording.set_part_seconds(*part_seconds_);
  if (hour_) recording.set_hour(*hour_);
  if (quality_) recording.set_quality(*QualityNamed(*quality_));
  recording.set_at_seconds(at_.value_or(0));
  recording.set_no_hud(no_hud_);
  recording.set_transparent(transparent_);
}

ExpectedOutput OutputOf(const v1::Recording& recording, const std::string& folder) {
  return {JoinPath(folder, recording.name()),
          NumberedName::Parse(recording.name()) ? ExpectedOutput::kSequence : ExpectedOutput::kFile};
}

}  // namespace kiln
