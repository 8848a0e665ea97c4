#include "formats/picture/animation.h"

#include <fmt/core.h>
#include <webp/demux.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "formats/limits.h"
#include "formats/picture/damage.h"
#include "formats/picture/picture.h"

namespace kiln {
namespace {

WebPBitstreamFeatures FeaturesOfWebp(std::string_view bytes) {
  WebPBitstreamFeatures features{};
  if (MediaTypeOfPicture(bytes) == "image/webp")
    WebPGetFeatures(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), &features);
  return features;
}

absl::StatusOr<std::vector<TimedPicture>> DecodeAnimatedWebp(std::string_view bytes) {
  constexpr std::string_view kFault = "it is cut short or corrupt";
  // The decoder allocates its canvas as it opens.
  const WebPBitstreamFeatures features = FeaturesOfWebp(bytes);
  KILN_RETURN_IF_ERROR(CheckAnimationSize(1, features.width, features.height));
  const WebPData data{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
      WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  WebPAnimInfo info;
  if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &info) == 0 || info.frame_count == 0)
    return DamagedPicture(kFault);
  KILN_RETURN_IF_ERROR(CheckAnimationSize(info.frame_count, info.canvas_width, info.canvas_height));
  std::vector<TimedPicture> frames;
  for (int start_ms = 0, end_ms = 0; frames.size() < info.frame_count; start_ms = end_ms) {
    uint8_t* canvas = nullptr;
    if (WebPAnimDecoderGetNext(decoder.get(), &canvas, &end_ms) == 0) return DamagedPicture(kFault);
    Image picture(static_cast<int>(info.canvas_width), static_cast<int>(info.canvas_height));
    std::memcpy(static_cast<void*>(picture.cells.data()), canvas, picture.cells.size() * sizeof(Rgba));
    const double seconds = (static_cast<double>(end_ms) - start_ms) / 1000;
    frames.push_back({std::move(picture), seconds > 0 ? seconds : kUnsetDelaySeconds});
  }
  return frames;
}

}  // namespace

bool IsAnimation(std::string_view bytes) {
  return bytes.starts_with("GIF8") || IsAnimatedPng(bytes) || FeaturesOfWebp(bytes).has_animation != 0;
}

absl::StatusOr<std::vector<TimedPicture>> DecodeAnimation(std::string_view bytes) {
  if (IsPng(bytes)) return DecodeAnimatedPng(bytes);
  return MediaTypeOfPicture(bytes) == "image/webp" ? DecodeAnimatedWebp(bytes) : DecodeGif(bytes);
}

absl::Status CheckAnimationSize(int64_t frames, int64_t width, int64_t height) {
  if (std::max({frames, width, height}) <= limits::kPictureSide && frames * width <= limits::kPictureSide &&
      frames * width * height <= limits::kPictureTexels)
    return absl::OkStatus();
  return absl::OutOfRangeError(fmt::format(
      "has {} or more frames of {}x{}, which pass the limit of {} pixels across and {} in all; use fewer or "
      "smaller ones",
      frames, width, height, limits::kPictureSide, limits::kPictureTexels));
}

}  // namespace kiln
