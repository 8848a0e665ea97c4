#pragma once

#include <glm/vec4.hpp>

#include <deque>
#include <memory>
#include <variant>

#include "base/text.h"
#include "formats/picture/animation.h"
#include "formats/picture/exr_reader.h"
#include "formats/trees.h"
#include "formats/video/video_reader.h"

namespace kiln::diff {

// A picture of 8 bits, or else in floats, where white is 1.
using Picture = std::variant<Image, Grid<glm::vec4>>;

inline glm::ivec2 SizeOf(const Picture& picture) {
  return std::visit([](const auto& grid) { return grid.size(); }, picture);
}

bool IsPictureName(std::string_view path);
bool IsVideoName(std::string_view path);
inline bool HasFrames(std::string_view path) { return IsPictureName(path) || IsVideoName(path); }

// Reads the frames of a picture, a sequence or a video one at a time. Each error names the file at fault.
class FrameReader {
 public:
  // The files' frames are read one after another.
  FrameReader(std::vector<std::string> files, const InputTree& inputs)
      : files_(std::move(files)), inputs_(inputs) {}

  // Moves to the next frame. Returns false after the last.
  absl::StatusOr<bool> Next();

  // Returns the names of this frame's layers. The picture itself is "", and only an EXR has others.
  std::vector<std::string> LayerNames() const {
    return exr_ ? exr_->LayerNames() : std::vector<std::string>(1);
  }
  // Returns one layer, turned upright. Call it at most once for each layer.
  absl::StatusOr<Picture> TakeLayer(size_t layer);

  // The remaining accessors describe the latest frame.
  const std::string& file() const { return files_[std::max<size_t>(read_, 1) - 1]; }
  // Returns the file's bytes if it is a PNG that a browser shows with its values as stored, and otherwise "".
  const std::string& showable_png() const { return showable_png_; }
  const Presentation& presentation() const { return presentation_; }
  const FrameTime& time() const { return time_; }
  // Returns whether the frame is from an EXR, which is linear and premultiplied.
  bool is_linear() const { return exr_ != nullptr; }
  // Returns whether the frame is from a video, and not from a picture or a GIF.
  bool is_video() const { return video_ && !presentation_.plays; }
  bool moves() const { return files_.size() > 1 || video_ || time_.delay_ms > 0; }
  // Returns the frame rate of a video or a GIF, and otherwise 0.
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
  std::string showable_png_;
  Presentation presentation_;
  FrameTime time_;
};

}  // namespace kiln::diff
