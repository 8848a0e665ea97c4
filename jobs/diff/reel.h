// The frames of a picture, a sequence or a video, one at a time.
#pragma once

#include <glm/vec4.hpp>

#include <memory>

#include "base/text.h"
#include "jobs/media/video_reader.h"
#include "jobs/trees.h"

namespace kiln::diff {

// White is 1.
using Picture = Grid<glm::vec4>;

bool IsPictureName(std::string_view path);
bool IsVideoName(std::string_view path);
inline bool HasFrames(std::string_view path) { return IsPictureName(path) || IsVideoName(path); }

class Reel {
 public:
  // One video, or any number of pictures.
  Reel(std::vector<std::string> files, const InputTree& inputs) : files_(std::move(files)), inputs_(inputs) {}

  // An empty picture after the last. An error's message names the file, and says what is wrong with it.
  absl::StatusOr<Picture> Next();

  // That of the latest frame.
  const std::string& file() const { return files_[std::min(std::max<size_t>(read_, 1), files_.size()) - 1]; }
  bool moves() const { return files_.size() > 1 || IsVideoName(files_[0]); }
  // 0 unless it is a video that has been read from.
  double fps() const { return video_ ? video_->fps() : 0; }
  // How long the latest frame of a GIF stays. Otherwise 0.
  int delay_ms() const { return video_ ? video_->delay_ms() : 0; }

 private:
  absl::StatusOr<std::string> Read();
  absl::StatusOr<Picture> Decode();

  std::vector<std::string> files_;
  const InputTree& inputs_;
  size_t read_ = 0;
  std::unique_ptr<VideoReader> video_;
};

}  // namespace kiln::diff
