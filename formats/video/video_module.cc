#include "formats/video/video_module.h"

#include "formats/video/libav.h"

namespace kiln {
namespace {

bool Opens(const char* name) {
  const AVCodec* codec = avcodec_find_encoder_by_name(name);
  if (codec == nullptr || codec->pix_fmts == nullptr) return false;
  const libav::Owned<AVCodecContext> context(avcodec_alloc_context3(codec));
  if (context == nullptr) return false;
  context->width = 256;
  context->height = 256;
  context->time_base = {1, 30};
  context->pix_fmt = codec->pix_fmts[0];
  return avcodec_open2(context.get(), codec, nullptr) == 0;
}

}  // namespace

std::vector<std::string> libav::WorkingEncoders() {
  av_log_set_level(AV_LOG_QUIET);
  std::vector<std::string> working;
  for (const char* name : {"libx264", "h264_nvenc", "libvpx-vp9"}) {
    if (Opens(name)) working.emplace_back(name);
  }
  return working;
}

const VideoModule kKilnVideoModule1 = {libav::OpenReader, libav::OpenWriter, libav::WorkingEncoders};

}  // namespace kiln
