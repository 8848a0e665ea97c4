// What video.cc asks of kiln-video.so, which holds all use of libav's codecs. They bring in over a hundred
// libraries, which take longer to load than a small job takes to run.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/video/video_reader.h"
#include "formats/video/video_writer.h"

namespace kiln {
namespace libav {

absl::StatusOr<std::unique_ptr<VideoReader>> OpenReader(std::string bytes, const Presentation& tags);
absl::StatusOr<std::unique_ptr<FrameWriter>> OpenWriter(VideoContainer container, const FrameFormat& format,
                                                        VideoQuality quality, const Path& path);
std::vector<std::string> WorkingEncoders();

}  // namespace libav

struct VideoModule {
  // Change its number whenever this file, or a type that it names, changes.
  static constexpr const char* kSymbol = "kKilnVideoModule1";

  decltype(&libav::OpenReader) open_reader;
  decltype(&libav::OpenWriter) open_writer;
  decltype(&libav::WorkingEncoders) working_encoders;
};

extern "C" const VideoModule kKilnVideoModule1;

}  // namespace kiln
