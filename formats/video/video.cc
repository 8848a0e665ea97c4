// Hands the work of codecs.h, video_reader.h and video_writer.h to the module.

// libavutil needs the macros of <cstdint> first.
#include <cstdint>

extern "C" {
#include <libavutil/avutil.h>
}

#include "formats/module_loader.h"
#include "formats/picture/picture.h"
#include "formats/video/codecs.h"
#include "formats/video/video_module.h"

namespace kiln {
namespace {

absl::StatusOr<const VideoModule*> LoadVideoModule() { return LoadFromModule<VideoModule>(kVideoModuleFile); }

}  // namespace

std::string CodecVersions() { return PictureLibraryVersion() + ", libav " + av_version_info(); }

absl::StatusOr<std::vector<std::string>> WorkingEncoders() {
  KILN_ASSIGN_OR_RETURN(const VideoModule* module, LoadVideoModule());
  return module->working_encoders();
}

absl::StatusOr<std::unique_ptr<VideoReader>> VideoReader::Open(std::string bytes) {
  KILN_ASSIGN_OR_RETURN(const VideoModule* module, LoadVideoModule());
  KILN_ASSIGN_OR_RETURN(const Presentation tags, PresentationOfPicture(bytes));
  return module->open_reader(std::move(bytes), tags);
}

absl::StatusOr<std::unique_ptr<FrameWriter>> NewVideoWriter(VideoContainer container,
                                                            const FrameFormat& format, VideoQuality quality,
                                                            PendingFile& file) {
  const absl::StatusOr<const VideoModule*> module = LoadVideoModule();
  if (!module.ok()) return absl::InternalError("a video " + MessageOf(module.status()));
  return (*module)->open_writer(container, format, quality, file.path());
}

}  // namespace kiln
