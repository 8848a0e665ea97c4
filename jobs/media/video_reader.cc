#include "jobs/media/video_reader.h"

extern "C" {
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

#include <array>

#include "jobs/limits.h"
#include "jobs/media/libav.h"

namespace kiln {
namespace {

using libav::Owned;

absl::Status Check(int result) {
  if (result >= 0) return absl::OkStatus();
  std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
  av_strerror(result, reason.data(), reason.size());
  return absl::InvalidArgumentError(std::string("is damaged, or is not MP4, WebM or GIF (") + reason.data() +
                                    ")");
}

class Reader : public VideoReader {
 public:
  explicit Reader(std::string bytes) : bytes_(std::move(bytes)) {}

  absl::Status Open() {
    constexpr int kBufferBytes = 1 << 16;
    source_.reset(avio_alloc_context(static_cast<uint8_t*>(av_malloc(kBufferBytes)), kBufferBytes, 0, this,
                                     Read, nullptr, Seek));
    AVFormatContext* container = avformat_alloc_context();
    container->pb = source_.get();
    // Other formats, such as playlists, would open other files.
    av_opt_set(container, "format_whitelist", "mov,matroska,gif", 0);
    av_opt_set(container, "protocol_whitelist", "none", 0);
    KILN_RETURN_IF_ERROR(Check(avformat_open_input(&container, "", nullptr, nullptr)));
    container_.reset(container);
    const AVCodec* codec = nullptr;
    KILN_RETURN_IF_ERROR(
        Check(stream_ = av_find_best_stream(container, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0)));
    // libav's own decoder drops alpha.
    if (const AVCodec* vpx = avcodec_find_decoder_by_name("libvpx-vp9");
        vpx != nullptr && codec->id == vpx->id)
      codec = vpx;
    decoder_.reset(avcodec_alloc_context3(codec));
    KILN_RETURN_IF_ERROR(
        Check(avcodec_parameters_to_context(decoder_.get(), container->streams[stream_]->codecpar)));
    decoder_->max_pixels = limits::kPictureTexels;
    decoder_->err_recognition = AV_EF_EXPLODE;
    return Check(avcodec_open2(decoder_.get(), codec, nullptr));
  }

  absl::StatusOr<Image> Next() override {
    int result = 0;
    while ((result = avcodec_receive_frame(decoder_.get(), frame_.get())) == AVERROR(EAGAIN))
      KILN_RETURN_IF_ERROR(Feed());
    if (result == AVERROR_EOF) return Image();
    KILN_RETURN_IF_ERROR(Check(result));
    return Converted(*frame_);
  }

  double fps() const override {
    const AVRational rate = container_->streams[stream_]->avg_frame_rate;
    return rate.den > 0 ? av_q2d(rate) : 0;
  }

  int delay_ms() const override {
    if (decoder_->codec_id != AV_CODEC_ID_GIF) return 0;
    return static_cast<int>(
        av_rescale_q(packet_->duration, container_->streams[stream_]->time_base, {1, 1000}));
  }

 private:
  static int Read(void* opaque, uint8_t* buffer, int size) {
    Reader& reader = *static_cast<Reader*>(opaque);
    if (reader.position_ >= reader.bytes_.size()) return AVERROR_EOF;
    const size_t count = reader.bytes_.copy(reinterpret_cast<char*>(buffer), size, reader.position_);
    reader.position_ += count;
    return static_cast<int>(count);
  }

  static int64_t Seek(void* opaque, int64_t offset, int whence) {
    Reader& reader = *static_cast<Reader*>(opaque);
    if (whence == AVSEEK_SIZE) return std::ssize(reader.bytes_);
    if (whence != SEEK_SET || offset < 0) return AVERROR(EINVAL);
    reader.position_ = offset;
    return offset;
  }

  absl::Status Feed() {
    int result = 0;
    do {
      av_packet_unref(packet_.get());
      result = av_read_frame(container_.get(), packet_.get());
    } while (result >= 0 && packet_->stream_index != stream_);
    if (result != AVERROR_EOF) KILN_RETURN_IF_ERROR(Check(result));
    return Check(avcodec_send_packet(decoder_.get(), result == AVERROR_EOF ? nullptr : packet_.get()));
  }

  absl::StatusOr<Image> Converted(const AVFrame& frame) {
    // The same levels on every processor.
    constexpr int kFlags = SWS_POINT | SWS_BITEXACT | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;
    scaler_.reset(sws_getCachedContext(scaler_.release(), frame.width, frame.height,
                                       static_cast<AVPixelFormat>(frame.format), frame.width, frame.height,
                                       AV_PIX_FMT_RGBA, kFlags, nullptr, nullptr, nullptr));
    if (!scaler_) return Check(AVERROR_INVALIDDATA);
    const int* matrix = sws_getCoefficients(frame.colorspace);
    sws_setColorspaceDetails(scaler_.get(), matrix, frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0, matrix, 1,
                             0, 1 << 16, 1 << 16);
    // It may write a little past the end, so it gets spare rows.
    Image picture(frame.width, frame.height + 16 / frame.width + 1);
    const std::array<uint8_t*, 4> rows = {reinterpret_cast<uint8_t*>(picture.cells.data())};
    const std::array<int, 4> strides = {frame.width * static_cast<int>(sizeof(Rgba))};
    KILN_RETURN_IF_ERROR(Check(
        sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, rows.data(), strides.data())));
    picture.height = frame.height;
    picture.cells.resize(static_cast<size_t>(picture.width) * picture.height);
    return picture;
  }

  std::string bytes_;
  size_t position_ = 0;
  Owned<AVIOContext> source_;
  Owned<AVFormatContext> container_;
  Owned<AVCodecContext> decoder_;
  Owned<AVPacket> packet_{av_packet_alloc()};
  Owned<AVFrame> frame_{av_frame_alloc()};
  std::unique_ptr<SwsContext, void (*)(SwsContext*)> scaler_{nullptr, sws_freeContext};
  int stream_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<VideoReader>> VideoReader::Open(std::string bytes) {
  av_log_set_level(AV_LOG_FATAL);
  auto reader = std::make_unique<Reader>(std::move(bytes));
  KILN_RETURN_IF_ERROR(reader->Open());
  return reader;
}

}  // namespace kiln
