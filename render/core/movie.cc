#include "render/core/movie.h"

#include <array>

#include "render/gl/device.h"
#include "render/gl/download.h"

namespace kiln {
namespace {

Image Unpremultiply(Image premultiplied) {
  for (Rgba& texel : premultiplied.cells) {
    if (texel.a == 0 || texel.a == 255) continue;
    for (uint8_t* level : {&texel.r, &texel.g, &texel.b})
      *level = std::min((*level * 255 + texel.a / 2) / texel.a, 255);
  }
  return premultiplied;
}

}  // namespace

absl::Status RenderFrames(gl::Device& device, Movie& movie, int first, int count, const FrameSink& sink) {
  std::array<gl::Download, 2> downloads;
  for (int i = 0; i <= count; ++i) {
    if (i < count) downloads[i % 2].Start(movie.Draw(first + i));
    if (i == 0) continue;
    gl::Download& download = downloads[(i - 1) % 2];
    Frame frame = download.has_8_bits() ? Frame{.tone_mapped = Unpremultiply(download.Finish<Rgba>())}
                                        : Frame{download.Finish<glm::vec4>(), movie.is_data(),
                                                movie.captions(), movie.palette()};
    KILN_RETURN_IF_ERROR(device.CheckHealth());
    KILN_RETURN_IF_ERROR(sink(std::move(frame)));
  }
  return absl::OkStatus();
}

}  // namespace kiln
