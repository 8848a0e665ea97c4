// The frames of a picture, a sequence or a video, one at a time.
#pragma once

#include <glm/vec4.hpp>

#include <deque>
#include <memory>

#include "base/text.h"
#include "formats/picture/animation.h"
#include "formats/picture/exr_reader.h"
#include "formats/trees.h"
#include "formats/video/video_reader.h"

namespace kiln::diff {

// White is 1.
using Picture = Grid<glm::vec4>;

bool IsPictureName(std::string_view path);
bool IsVideoName(std::string_view path);
inline bool HasFrames(std::string_view path) { return IsPictureName(path) || IsVideoName(path); }

// An error's message names the file, and says what is wrong with it.
class Reel {
 public:
  // Their frames follow one another.
  Reel(std::vector<std::string> files, const InputTree& inputs) : files_(std::move(files)), inputs_(inputs) {}

  // Moves to the next frame. Returns false after the last.
  absl::StatusOr<bool> Next();

  // The frame's layers. Only an EXR has others than "", which is the picture itself.
  std::vector<std::string> LayerNames() const {
    return exr_ ? exr_->LayerNames() : std::vector<std::string>(1);
  }
  // Gives one of them, turned upright. Call it at most once for each.
  absl::StatusOr<Picture> TakeLayer(size_t layer);

  // The rest describe the latest frame.
  const std::string& file() const { return files_[std::max<size_t>(read_, 1) - 1]; }
  const Presentation& presentation() const { return presentation_; }
  const FrameTime& time() const { return time_; }
  // Whether it is an EXR's, which is linear and premultiplied.
  bool is_light() const { return exr_ != nullptr; }
  // Whether it is a video's, as against a picture's or a GIF's.
  bool is_video() const { return video_ && !presentation_.plays; }
  bool moves() const { return files_.size() > 1 || video_ || time_.delay_ms > 0; }
  // 0 unless it is a video's or a GIF's.
  double fps() const { return video_ ? video_->fps() : 0; }

 private:
  absl::Status Named(const absl::Status& error) const;
  absl::StatusOr<bool> Advance();
  // Moves on within the open file, if that has more frames.
  absl::StatusOr<bool> AdvanceInFile();
  absl::Status OpenNextFile();

  std::vector<std::string> files_;
  const InputTree& inputs_;
  size_t read_ = 0;
  // At most one of these three holds the open file.
  std::unique_ptr<VideoReader> video_;
  std::unique_ptr<ExrReader> exr_;
  std::deque<TimedPicture> animation_;
  Picture picture_;
  Presentation presentation_;
  FrameTime time_;
};

}  // namespace kiln::diff
