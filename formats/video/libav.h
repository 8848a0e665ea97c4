// Owners of libav's objects, for its reader and its writer.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <memory>

namespace kiln::libav {

struct Free {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVIOContext* source) const {
    av_freep(static_cast<void*>(&source->buffer));
    avio_context_free(&source);
  }
  void operator()(AVFormatContext* container) const {
    if (container->iformat != nullptr) return avformat_close_input(&container);
    avio_closep(&container->pb);
    avformat_free_context(container);
  }
};

template <typename Object>
using Owned = std::unique_ptr<Object, Free>;

}  // namespace kiln::libav
