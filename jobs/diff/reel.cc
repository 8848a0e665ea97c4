#include "jobs/diff/reel.h"

#include "base/tree_path.h"
#include "jobs/media/picture.h"

namespace kiln::diff {
namespace {

// Its other frames would go unseen.
bool IsAnimatedPng(std::string_view bytes) {
  constexpr std::string_view kAnimationChunk("\0\0\0\bacTL", 8);
  return IsPng(bytes) && bytes.find(kAnimationChunk) < bytes.find("IDAT");
}

}  // namespace

bool IsPictureName(std::string_view path) {
  return HasEnding(path, {".png", ".jpg", ".jpeg", ".webp", ".exr", ".tga", ".bmp"});
}
bool IsVideoName(std::string_view path) { return HasEnding(path, {".mp4", ".webm", ".gif", ".mov", ".mkv"}); }

absl::StatusOr<Picture> Reel::Next() {
  absl::StatusOr<Picture> picture = Decode();
  return picture.ok() ? std::move(picture)
                      : absl::InvalidArgumentError(file() + ' ' + MessageOf(picture.status()));
}

absl::StatusOr<std::string> Reel::Read() {
  Problems problems;
  std::optional<std::string> bytes = inputs_.Read(files_[read_++], problems);
  if (!bytes) return absl::InvalidArgumentError("cannot be read: " + problems.list()[0].message);
  return *std::move(bytes);
}

absl::StatusOr<Picture> Reel::Decode() {
  if (!video_) {
    if (read_ == files_.size()) return Picture();
    KILN_ASSIGN_OR_RETURN(std::string bytes, Read());
    if (IsAnimatedPng(bytes))
      return absl::InvalidArgumentError("is an animated PNG; use a sequence or a video");
    if (!IsVideoName(file())) return DecodeDeepPicture(bytes, file());
    KILN_ASSIGN_OR_RETURN(video_, VideoReader::Open(std::move(bytes)));
  }
  KILN_ASSIGN_OR_RETURN(const Image frame, video_->Next());
  return Deepened(frame);
}

}  // namespace kiln::diff
