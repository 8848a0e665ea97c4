#include "jobs/diff/frame_reader.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/tree_path.h"
#include "formats/extensions.h"
#include "formats/picture/picture.h"
#include "formats/picture/png_chunks.h"

namespace kiln::diff {
namespace {

bool IsShowablePng(std::string_view bytes) {
  constexpr std::array<std::string_view, 9> kPlainChunks = {"IHDR", "PLTE", "tRNS", "IDAT", "IEND",
                                                            "sRGB", "pHYs", "tEXt", "tIME"};
  if (!IsPng(bytes)) return false;
  PngChunks chunks(bytes);
  while (const std::optional<PngChunk> chunk = chunks.Next()) {
    if (std::ranges::count(kPlainChunks, chunk->type) == 0) return false;
  }
  return true;
}

}  // namespace

bool IsPictureName(std::string_view path) { return HasPictureExtension(path) || HasEnding(path, ".exr"); }
bool IsVideoName(std::string_view path) { return HasVideoExtension(path) || HasEnding(path, ".gif"); }

absl::Status FrameReader::Named(const absl::Status& error) const {
  return {error.code(), file() + ' ' + MessageOf(error)};
}

absl::StatusOr<bool> FrameReader::Next() {
  const absl::StatusOr<bool> has_frame = Advance();
  return has_frame.ok() ? has_frame : Named(has_frame.status());
}

absl::StatusOr<Picture> FrameReader::TakeLayer(size_t layer) {
  if (!exr_) {
    return std::visit(
        [&](auto& grid) { return Picture(Upright(std::move(grid), presentation_.orientation)); }, picture_);
  }
  absl::StatusOr<Grid<glm::vec4>> picture = exr_->Read(layer);
  if (!picture.ok()) return Named(picture.status());
  return Picture(*std::move(picture));
}

absl::StatusOr<bool> FrameReader::Advance() {
  KILN_ASSIGN_OR_RETURN(const bool has_more, AdvanceInFile());
  if (has_more || read_ == files_.size()) return has_more;
  KILN_RETURN_IF_ERROR(OpenNextFile());
  if (!video_ && animation_.empty()) return true;
  KILN_ASSIGN_OR_RETURN(const bool has_first, AdvanceInFile());
  KILN_RETURN_IF_ERROR(Require(has_first, "has no frame that Kiln can decode"));
  return true;
}

absl::StatusOr<bool> FrameReader::AdvanceInFile() {
  if (video_) {
    KILN_ASSIGN_OR_RETURN(picture_, video_->Next());
    presentation_ = video_->presentation();
    time_ = video_->time();
    return SizeOf(picture_).x > 0;
  }
  if (animation_.empty()) return false;
  picture_ = std::move(animation_.front().picture);
  time_ = {time_.start_ms.value_or(0) + time_.delay_ms, std::round(1000 * animation_.front().seconds)};
  animation_.pop_front();
  return true;
}

absl::Status FrameReader::OpenNextFile() {
  video_.reset();
  exr_.reset();
  showable_png_.clear();
  time_ = {};
  Problems problems;
  std::optional<std::string> bytes = inputs_.Read(files_[read_++], problems);
  if (!bytes) return absl::InvalidArgumentError("cannot be read: " + problems.list()[0].message);
  if (IsVideoName(file())) {
    KILN_ASSIGN_OR_RETURN(video_, VideoReader::Open(*std::move(bytes)));
    return absl::OkStatus();
  }
  if (IsExr(*bytes)) {
    KILN_ASSIGN_OR_RETURN(exr_, ExrReader::Open(*std::move(bytes)));
    presentation_ = exr_->presentation();
    return absl::OkStatus();
  }
  KILN_ASSIGN_OR_RETURN(presentation_, PresentationOfPicture(*bytes));
  if (IsAnimation(*bytes)) {
    KILN_ASSIGN_OR_RETURN(std::vector<TimedPicture> frames, DecodeAnimation(*bytes));
    std::ranges::move(frames, std::back_inserter(animation_));
  } else if (IsDeepPicture(*bytes)) {
    KILN_ASSIGN_OR_RETURN(picture_, DecodeDeepPicture(*bytes, file()));
  } else {
    KILN_ASSIGN_OR_RETURN(picture_, DecodePicture(*bytes, file()));
    if (IsShowablePng(*bytes)) showable_png_ = *std::move(bytes);
  }
  return absl::OkStatus();
}

}  // namespace kiln::diff
