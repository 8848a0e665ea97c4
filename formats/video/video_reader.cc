#include "formats/video/video_reader.h"

extern "C" {
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>
#include <libswscale/swscale.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>

#include "formats/bytes.h"
#include "formats/limits.h"
#include "formats/video/libav.h"
#include "formats/video/video_module.h"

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

// libav's own decoders of VP8 and VP9 drop alpha.
const AVCodec* KeepingAlpha(const AVCodec* codec) {
  for (const char* name : {"libvpx", "libvpx-vp9"}) {
    const AVCodec* vpx = avcodec_find_decoder_by_name(name);
    if (vpx != nullptr && vpx->id == codec->id) return vpx;
  }
  return codec;
}

// libav 7 keeps the older call, but no longer fills in what that reads.
std::span<const uint8_t> SideDataOf(const AVStream& stream, AVPacketSideDataType type) {
#if LIBAVCODEC_VERSION_MAJOR >= 61
  const AVCodecParameters& codec = *stream.codecpar;
  const AVPacketSideData* found =
      av_packet_side_data_get(codec.coded_side_data, codec.nb_coded_side_data, type);
  return found == nullptr ? std::span<const uint8_t>() : std::span(found->data, found->size);
#else
  size_t size = 0;
  const uint8_t* data = av_stream_get_side_data(&stream, type, &size);
  return {data, size};
#endif
}

// The display matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y).
absl::StatusOr<Orientation> OrientationOf(const AVStream& stream) {
  std::array<int32_t, 9> m{};
  const std::span matrix = SideDataOf(stream, AV_PKT_DATA_DISPLAYMATRIX);
  if (matrix.size() < sizeof(m)) return Orientation();
  std::memcpy(m.data(), matrix.data(), sizeof(m));
  if (m[1] == 0 && m[3] == 0) return Orientation{false, m[0] < 0, m[4] < 0};
  if (m[0] == 0 && m[4] == 0) return Orientation{true, m[1] < 0, m[3] < 0};
  return absl::InvalidArgumentError("is shown at a slant; turn it by whole quarters");
}

// The container may say how the eyes are packed, or the codec may, though not in every frame.
std::optional<std::string> StereoOf(const AVStream& stream, const AVFrame& frame) {
  const uint8_t* data = SideDataOf(stream, AV_PKT_DATA_STEREO3D).data();
  const AVFrameSideData* own = av_frame_get_side_data(&frame, AV_FRAME_DATA_STEREO3D);
  if (data == nullptr && own == nullptr) return std::nullopt;
  const auto& stereo = *reinterpret_cast<const AVStereo3D*>(data != nullptr ? data : own->data);
  if (stereo.type == AV_STEREO3D_2D) return "";
  return fmt::format("{}{}", av_stereo3d_type_name(stereo.type),
                     (stereo.flags & AV_STEREO3D_FLAG_INVERT) != 0 ? " with the right eye first" : "");
}

// Players show the standard-range spaces alike, and these are the others.
std::string ColorSpaceOf(const AVFrame& frame) {
  constexpr std::array kCurves = {AVCOL_TRC_LINEAR,      AVCOL_TRC_LOG,       AVCOL_TRC_LOG_SQRT,
                                  AVCOL_TRC_GAMMA28,     AVCOL_TRC_SMPTE2084, AVCOL_TRC_SMPTE428,
                                  AVCOL_TRC_ARIB_STD_B67};
  constexpr std::array kGamuts = {AVCOL_PRI_BT2020, AVCOL_PRI_SMPTE428, AVCOL_PRI_SMPTE431,
                                  AVCOL_PRI_SMPTE432};
  std::string words;
  if (std::ranges::count(kCurves, frame.color_trc) > 0)
    words = fmt::format("the {} curve", av_color_transfer_name(frame.color_trc));
  if (std::ranges::count(kGamuts, frame.color_primaries) > 0)
    words += fmt::format("{}{} primaries", words.empty() ? "" : " with ",
                         av_color_primaries_name(frame.color_primaries));
  return words;
}

std::string_view BytesOf(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// HEVC keeps alpha, and a second eye, in layers above 0. Each unit starts with its length.
void NoteUpperLayers(std::string_view units, const AVCodecParameters& codec, Presentation& presentation) {
  constexpr int kLengthSizeAt = 21;
  const size_t length_bytes =
      codec.extradata_size > kLengthSizeAt ? (codec.extradata[kLengthSizeAt] & 3) + 1 : 4;
  while (units.size() > length_bytes) {
    const std::string_view unit = units.substr(length_bytes, BigEndian(units.substr(0, length_bytes)));
    const uint32_t layer = BigEndian(unit.substr(0, 2)) >> 3 & 63;
    if (layer > 0) NoteUndecoded(unit, presentation);
    units.remove_prefix(length_bytes + unit.size());
  }
}

class Reader : public VideoReader {
 public:
  Reader(std::string bytes, Presentation tags) : bytes_(std::move(bytes)), presentation_(std::move(tags)) {}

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
    KILN_ASSIGN_OR_RETURN(presentation_.orientation, OrientationOf(stream()));
    codec = KeepingAlpha(codec);
    decoder_.reset(avcodec_alloc_context3(codec));
    KILN_RETURN_IF_ERROR(Check(avcodec_parameters_to_context(decoder_.get(), stream().codecpar)));
    decoder_->max_pixels = limits::kPictureTexels;
    decoder_->err_recognition = AV_EF_EXPLODE;
    return Check(avcodec_open2(decoder_.get(), codec, nullptr));
  }

  absl::StatusOr<Grid<glm::vec4>> Next() override {
    int result = 0;
    while ((result = avcodec_receive_frame(decoder_.get(), frame_.get())) == AVERROR(EAGAIN))
      KILN_RETURN_IF_ERROR(Feed());
    if (result == AVERROR_EOF) return Grid<glm::vec4>();
    KILN_RETURN_IF_ERROR(Check(result));
    Describe(*frame_);
    const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame_->format));
    return format->comp[0].depth > 8 ? Converted<uint16_t>(*frame_, AV_PIX_FMT_RGBA64)
                                     : Converted<uint8_t>(*frame_, AV_PIX_FMT_RGBA);
  }

  double fps() const override {
    const AVRational rate = stream().avg_frame_rate;
    return rate.den > 0 ? av_q2d(rate) : 0;
  }

  const FrameTime& time() const override { return time_; }
  const Presentation& presentation() const override { return presentation_; }

 private:
  AVStream& stream() const { return *container_->streams[stream_]; }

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
      if (result >= 0) NoteWhatIsPassedOver(*packet_);
    } while (result >= 0 && packet_->stream_index != stream_);
    if (result != AVERROR_EOF) KILN_RETURN_IF_ERROR(Check(result));
    return Check(avcodec_send_packet(decoder_.get(), result == AVERROR_EOF ? nullptr : packet_.get()));
  }

  void NoteWhatIsPassedOver(const AVPacket& packet) {
    const AVStream& own = *container_->streams[packet.stream_index];
    const std::string_view bytes = BytesOf(packet.data, packet.size);
    if (packet.stream_index != stream_) {
      const AVMediaType type = own.codecpar->codec_type;
      const bool is_cover = (own.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
      if (type == AVMEDIA_TYPE_SUBTITLE || (type == AVMEDIA_TYPE_VIDEO && !is_cover))
        NoteUndecoded(bytes, presentation_);
      return;
    }
    if (decoder_->codec_id == AV_CODEC_ID_HEVC) NoteUpperLayers(bytes, *own.codecpar, presentation_);
    // WebM keeps any codec's alpha beside each frame, and only libvpx looks there.
    if (std::string_view(decoder_->codec->name).starts_with("libvpx")) return;
    size_t size = 0;
    const uint8_t* alpha = av_packet_get_side_data(&packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &size);
    NoteUndecoded(BytesOf(alpha, size), presentation_);
  }

  void Describe(AVFrame& frame) {
    const double tick_ms = 1000 * av_q2d(stream().time_base);
    time_ = {};
    if (frame.best_effort_timestamp != AV_NOPTS_VALUE)
      time_.start_ms = tick_ms * static_cast<double>(frame.best_effort_timestamp);
    if (decoder_->codec_id == AV_CODEC_ID_GIF)
      time_.delay_ms = std::round(tick_ms * static_cast<double>(packet_->duration));
    const AVRational aspect = av_guess_sample_aspect_ratio(container_.get(), &stream(), &frame);
    presentation_.pixel_aspect = aspect.num > 0 ? av_q2d(aspect) : 1;
    presentation_.color_space = ColorSpaceOf(frame);
    presentation_.stereo = StereoOf(stream(), frame).value_or(presentation_.stereo);
  }

  // `format` has four of `Level`.
  template <typename Level>
  absl::StatusOr<Grid<glm::vec4>> Converted(const AVFrame& frame, AVPixelFormat format) {
    // These flags give the same levels on every processor.
    constexpr int kFlags = SWS_POINT | SWS_BITEXACT | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;
    scaler_.reset(sws_getCachedContext(scaler_.release(), frame.width, frame.height,
                                       static_cast<AVPixelFormat>(frame.format), frame.width, frame.height,
                                       format, kFlags, nullptr, nullptr, nullptr));
    if (!scaler_) return Check(AVERROR_INVALIDDATA);
    const int* matrix = sws_getCoefficients(frame.colorspace);
    sws_setColorspaceDetails(scaler_.get(), matrix, frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0, matrix, 1,
                             0, 1 << 16, 1 << 16);
    // It may write a little past the end, so it gets spare rows.
    Grid<glm::vec<4, Level>> levels(frame.width, frame.height + 16 / frame.width + 1);
    const std::array<uint8_t*, 4> rows = {reinterpret_cast<uint8_t*>(levels.cells.data())};
    const std::array<int, 4> strides = {frame.width * static_cast<int>(4 * sizeof(Level))};
    KILN_RETURN_IF_ERROR(Check(
        sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, rows.data(), strides.data())));
    Grid<glm::vec4> picture(frame.width, frame.height);
    for (size_t i = 0; i < picture.cells.size(); ++i)
      picture.cells[i] = glm::vec4(levels.cells[i]) / float{std::numeric_limits<Level>::max()};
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
  FrameTime time_;
  Presentation presentation_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<VideoReader>> libav::OpenReader(std::string bytes, const Presentation& tags) {
  av_log_set_level(AV_LOG_FATAL);
  auto reader = std::make_unique<Reader>(std::move(bytes), tags);
  KILN_RETURN_IF_ERROR(reader->Open());
  return reader;
}

}  // namespace kiln
