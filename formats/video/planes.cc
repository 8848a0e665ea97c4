#include "formats/video/planes.h"

extern "C" {
#include <libavutil/frame.h>
#include <libswscale/swscale.h>
}

#include <algorithm>
#include <cstring>
#include <functional>
#include <span>
#include <vector>

#include "base/numbers.h"

namespace kiln {
namespace {

// Repeats each of a row's texels `zoom` times, and then the last until the pixels are full.
template <typename Pixel, typename Zoom>
void StretchBy(Zoom zoom, std::span<const Pixel> texels, std::span<Pixel> pixels) {
  Pixel* __restrict out = pixels.data();
  for (const Pixel texel : texels) {
    for (int i = 0; i < zoom; ++i) *out++ = texel;
  }
  std::fill(out, pixels.data() + pixels.size(), texels.back());
}

// Calls StretchBy with the usual zooms as constants, so that the compiler unrolls their loops.
template <typename Pixel, int kZoom = 4>
void Stretch(int zoom, std::span<const Pixel> texels, std::span<Pixel> pixels) {
  if constexpr (kZoom == 0) {
    StretchBy(zoom, texels, pixels);
  } else {
    zoom == kZoom ? StretchBy(std::integral_constant<int, kZoom>(), texels, pixels)
                  : Stretch<Pixel, kZoom - 1>(zoom, texels, pixels);
  }
}

// Copies one channel from texels to pixels. A subsampled pixel is the mean of the four that it stands for.
class Enlarger {
 public:
  Enlarger(const Image& picture, int zoom, const AVFrame& frame)
      : columns_(picture.width),
        rows_(picture.height),
        zoom_(zoom),
        width_(frame.width),
        height_(frame.height) {}

  // `texel_at(x, y)` gives the channel.
  template <typename Pixel, typename Source>
  void Copy(const Source& texel_at, uint8_t* plane, int stride) const {
    std::vector<Pixel> texels(columns_);
    for (int y = 0; y < height_; ++y, plane += stride) {
      if (y > 0 && RowOf(y) == RowOf(y - 1)) {
        std::memcpy(plane, plane - stride, width_ * sizeof(Pixel));
        continue;
      }
      Pixel* __restrict row = texels.data();
      for (int x = 0, source = RowOf(y); x < std::ssize(texels); ++x) row[x] = texel_at(x, source);
      Stretch<Pixel>(zoom_, texels, {reinterpret_cast<Pixel*>(plane), static_cast<size_t>(width_)});
    }
  }

  void Subsample(const Gray8Image& texels, uint8_t* plane, int stride) const {
    const int width = CeilDivide(width_, 2);
    std::vector<uint16_t> sums(columns_);
    std::vector<uint16_t> stretched(2 * static_cast<size_t>(width));
    for (int y = 0; y < height_; y += 2, plane += stride) {
      const uint8_t* above = &texels.at(0, RowOf(y));
      std::transform(above, above + columns_, &texels.at(0, RowOf(y + 1)), sums.begin(), std::plus());
      Stretch<uint16_t>(zoom_, sums, stretched);
      const uint16_t* pairs = stretched.data();
      uint8_t* __restrict pixels = plane;
      for (int x = 0; x < width; ++x) pixels[x] = (pairs[2 * x] + pairs[2 * x + 1] + 2) / 4;
    }
  }

 private:
  int RowOf(int y) const { return std::min(y / zoom_, rows_ - 1); }

  int columns_;
  int rows_;
  int zoom_;
  int width_;
  int height_;
};

}  // namespace

PlaneFiller::~PlaneFiller() { sws_freeContext(converter_); }

absl::Status PlaneFiller::ConvertToYuv(const Image& picture) {
  constexpr int kSlack = 64;
  if (converter_ == nullptr) {
    converter_ = sws_getContext(
        picture.width, picture.height, AV_PIX_FMT_RGBA, picture.width, picture.height, AV_PIX_FMT_YUV444P,
        SWS_POINT | SWS_ACCURATE_RND | SWS_BITEXACT | SWS_FULL_CHR_H_INP, nullptr, nullptr, nullptr);
    if (converter_ == nullptr) return absl::InternalError("libswscale cannot convert to YUV");
    // Whatever the stream's tags say, swscale would use BT.601.
    const int* bt709 = sws_getCoefficients(SWS_CS_ITU709);
    sws_setColorspaceDetails(converter_, bt709, /*srcRange=*/1, bt709, /*dstRange=*/0, 0, 1 << 16, 1 << 16);
    yuv_.fill(Gray8Image((picture.width / kSlack + 2) * kSlack, picture.height));
  }
  // It reads whole vectors too.
  std::vector<Rgba> padded(picture.cells.size() + kSlack);
  std::copy(picture.cells.begin(), picture.cells.end(), padded.begin());
  const std::array<const uint8_t*, 4> source = {&padded[0].r};
  const std::array<int, 4> source_strides = {picture.width * static_cast<int>(sizeof(Rgba))};
  const std::array<uint8_t*, 4> target = {yuv_[0].cells.data(), yuv_[1].cells.data(), yuv_[2].cells.data()};
  const std::array<int, 4> target_strides = {yuv_[0].width, yuv_[1].width, yuv_[2].width};
  sws_scale(converter_, source.data(), source_strides.data(), 0, picture.height, target.data(),
            target_strides.data());
  return absl::OkStatus();
}

absl::Status PlaneFiller::Fill(const Image& picture, int zoom, AVFrame& frame) {
  const Enlarger enlarger(picture, zoom, frame);
  const auto copy_channel = [&](uint8_t Rgba::*channel, int plane) {
    enlarger.Copy<uint8_t>([&](int x, int y) { return picture.at(x, y).*channel; }, frame.data[plane],
                           frame.linesize[plane]);
  };
  if (frame.format == AV_PIX_FMT_BGR0) {
    const auto swapped = [&](int x, int y) {
      const Rgba texel = picture.at(x, y);
      return Rgba{texel.b, texel.g, texel.r};
    };
    enlarger.Copy<Rgba>(swapped, frame.data[0], frame.linesize[0]);
    return absl::OkStatus();
  }
  if (frame.format == AV_PIX_FMT_GBRP) {
    copy_channel(&Rgba::g, 0);
    copy_channel(&Rgba::b, 1);
    copy_channel(&Rgba::r, 2);
    return absl::OkStatus();
  }
  KILN_RETURN_IF_ERROR(ConvertToYuv(picture));
  for (int plane = 0; plane < 3; ++plane) {
    const Gray8Image& texels = yuv_[plane];
    if (plane > 0 && frame.format != AV_PIX_FMT_YUV444P) {
      enlarger.Subsample(texels, frame.data[plane], frame.linesize[plane]);
    } else {
      enlarger.Copy<uint8_t>([&](int x, int y) { return texels.at(x, y); }, frame.data[plane],
                             frame.linesize[plane]);
    }
  }
  if (frame.format == AV_PIX_FMT_YUVA420P) copy_channel(&Rgba::a, 3);
  return absl::OkStatus();
}

}  // namespace kiln
