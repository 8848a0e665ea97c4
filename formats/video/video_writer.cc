#include "formats/video/video_writer.h"

#include <fmt/core.h>

#include <array>

#include "formats/video/libav.h"
#include "formats/video/planes.h"
#include "formats/video/video_module.h"

namespace kiln {
namespace {

// Both encoders' bytes depend on their number of threads, so it must not follow the machine.
constexpr int kEncoderThreads = 4;

using libav::Owned;

absl::Status Check(int result, std::string_view step) {
  if (result >= 0) return absl::OkStatus();
  std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
  av_strerror(result, reason.data(), reason.size());
  const bool is_full = result == AVERROR(ENOSPC) || result == AVERROR(EDQUOT) || result == AVERROR(EFBIG);
  return {is_full ? absl::StatusCode::kResourceExhausted : absl::StatusCode::kInternal,
          fmt::format("cannot {} the video: {}", step, reason.data())};
}

// Calls `open` with options such as "a=1,b=2".
template <typename Open>
int WithOptions(const std::string& text, const Open& open) {
  AVDictionary* options = nullptr;
  av_dict_parse_string(&options, text.c_str(), "=", ",", 0);
  const int result = open(&options);
  av_dict_free(&options);
  return result;
}

struct Encoding {
  const char* container;
  const char* container_options;
  const char* encoder;
  std::string encoder_options;
  AVPixelFormat pixels;
  // H.264 counts 4:2:0 pictures in pairs of pixels.
  bool needs_even_size = false;
};

Encoding Mp4Encoding(VideoQuality quality) {
  constexpr std::array kOptions = {"preset=veryfast,crf=18", "preset=ultrafast,crf=24", "preset=fast,crf=12",
                                   "preset=fast,crf=12", "preset=veryfast,qp=0"};
  const bool lossless = quality == VideoQuality::kLossless;
  return {"mp4",
          "movflags=+faststart",
          lossless ? "libx264rgb" : "libx264",
          fmt::format("{},x264-params=cpu-independent=1", kOptions[static_cast<int>(quality)]),
          lossless                        ? AV_PIX_FMT_BGR0
          : quality == VideoQuality::k444 ? AV_PIX_FMT_YUV444P
                                          : AV_PIX_FMT_YUV420P,
          quality < VideoQuality::k444};
}

Encoding WebmEncoding(VideoQuality quality, bool transparent) {
  constexpr std::array kOptions = {"deadline=realtime,cpu-used=6,crf=18",
                                   "deadline=realtime,cpu-used=8,crf=32", "deadline=good,cpu-used=4,crf=12",
                                   "deadline=good,cpu-used=4,crf=12",
                                   "deadline=realtime,cpu-used=6,lossless=1"};
  return {"webm", "cues_to_front=1", "libvpx-vp9",
          fmt::format("{},b=0,row-mt=1,lag-in-frames=0", kOptions[static_cast<int>(quality)]),
          quality == VideoQuality::kLossless ? AV_PIX_FMT_GBRP
          : quality == VideoQuality::k444    ? AV_PIX_FMT_YUV444P
          : transparent                      ? AV_PIX_FMT_YUVA420P
                                             : AV_PIX_FMT_YUV420P};
}

class VideoWriter : public FrameWriter {
 public:
  explicit VideoWriter(const FrameFormat& format) : format_(format) {}

  absl::Status Open(const Encoding& encoding, const Path& path) {
    av_log_set_level(AV_LOG_ERROR);
    KILN_RETURN_IF_ERROR(OpenCodec(encoding));
    KILN_RETURN_IF_ERROR(OpenContainer(encoding, path));
    frame_->format = codec_->pix_fmt;
    frame_->width = codec_->width;
    frame_->height = codec_->height;
    return Check(av_frame_get_buffer(frame_.get(), 0), "make room for");
  }

  absl::Status Add(Image frame) override {
    KILN_RETURN_IF_ERROR(Check(av_frame_make_writable(frame_.get()), "make room for"));
    KILN_RETURN_IF_ERROR(planes_.Fill(frame, format_.zoom, *frame_));
    frame_->pts = count_++;
    return Send(frame_.get());
  }

  absl::Status Finish() override {
    KILN_RETURN_IF_ERROR(Send(nullptr));
    KILN_RETURN_IF_ERROR(Check(av_write_trailer(container_.get()), "write"));
    return Check(avio_closep(&container_->pb), "write");
  }

 private:
  absl::Status OpenCodec(const Encoding& encoding) {
    const AVCodec* encoder = avcodec_find_encoder_by_name(encoding.encoder);
    if (encoder == nullptr) return absl::InternalError(fmt::format("this libav has no {}", encoding.encoder));
    codec_.reset(avcodec_alloc_context3(encoder));
    AVCodecContext& codec = *codec_;
    const int odd = encoding.needs_even_size ? 1 : 0;
    codec.width = (format_.size.x * format_.zoom + odd) & ~odd;
    codec.height = (format_.size.y * format_.zoom + odd) & ~odd;
    codec.sample_aspect_ratio = {1, 1};
    codec.framerate = av_d2q(format_.fps, 100'000);
    codec.time_base = av_inv_q(codec.framerate);
    codec.gop_size = std::max(static_cast<int>(5 * format_.fps), 1);
    codec.pix_fmt = encoding.pixels;
    const bool is_rgb = encoding.pixels == AV_PIX_FMT_BGR0 || encoding.pixels == AV_PIX_FMT_GBRP;
    codec.colorspace = is_rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT709;
    codec.color_range = is_rgb ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    codec.color_primaries = AVCOL_PRI_BT709;
    codec.color_trc = AVCOL_TRC_BT709;
    if (!is_rgb && encoding.pixels != AV_PIX_FMT_YUV444P) codec.chroma_sample_location = AVCHROMA_LOC_CENTER;
    codec.thread_count = kEncoderThreads;
    codec.flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
    const auto open = [&](AVDictionary** options) { return avcodec_open2(&codec, encoder, options); };
    return Check(WithOptions(encoding.encoder_options, open), "start encoding");
  }

  absl::Status OpenContainer(const Encoding& encoding, const Path& path) {
    // libav needs the file's name, since moving the index to the front opens the file again.
    const std::string url = "file:" + path.string();
    AVFormatContext* container = nullptr;
    KILN_RETURN_IF_ERROR(
        Check(avformat_alloc_output_context2(&container, nullptr, encoding.container, url.c_str()), "start"));
    container_.reset(container);
    // Otherwise WebM gets random ids.
    container->flags |= AVFMT_FLAG_BITEXACT;
    AVStream* stream = avformat_new_stream(container, nullptr);
    KILN_RETURN_IF_ERROR(Check(avcodec_parameters_from_context(stream->codecpar, codec_.get()), "start"));
    stream->time_base = codec_->time_base;
    stream->avg_frame_rate = codec_->framerate;
    KILN_RETURN_IF_ERROR(Check(avio_open(&container->pb, url.c_str(), AVIO_FLAG_WRITE), "write"));
    const auto open = [&](AVDictionary** options) { return avformat_write_header(container, options); };
    return Check(WithOptions(encoding.container_options, open), "write");
  }

  // Encodes a frame and writes the packets that are ready. A null frame flushes the encoder.
  absl::Status Send(const AVFrame* frame) {
    KILN_RETURN_IF_ERROR(Check(avcodec_send_frame(codec_.get(), frame), "encode"));
    while (true) {
      const int received = avcodec_receive_packet(codec_.get(), packet_.get());
      if (received == AVERROR(EAGAIN) || received == AVERROR_EOF) return absl::OkStatus();
      KILN_RETURN_IF_ERROR(Check(received, "encode"));
      // Without a duration the last frame takes no time. The stream's time base is the header's choice.
      packet_->duration = 1;
      av_packet_rescale_ts(packet_.get(), codec_->time_base, container_->streams[0]->time_base);
      KILN_RETURN_IF_ERROR(Check(av_interleaved_write_frame(container_.get(), packet_.get()), "write"));
    }
  }

  FrameFormat format_;
  Owned<AVCodecContext> codec_;
  Owned<AVFormatContext> container_;
  Owned<AVFrame> frame_{av_frame_alloc()};
  Owned<AVPacket> packet_{av_packet_alloc()};
  PlaneFiller planes_;
  int64_t count_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<FrameWriter>> libav::OpenWriter(VideoContainer container,
                                                               const FrameFormat& format,
                                                               VideoQuality quality, const Path& path) {
  const Encoding encoding =
      container == VideoContainer::kMp4 ? Mp4Encoding(quality) : WebmEncoding(quality, format.transparent);
  auto writer = std::make_unique<VideoWriter>(format);
  KILN_RETURN_IF_ERROR(writer->Open(encoding, path));
  return writer;
}

}  // namespace kiln
