#include "render/stage/movie.h"

#include <array>

#include "render/gl/device.h"
#include "render/gl/download.h"

namespace kiln {

absl::Status Film(gl::Device& device, Movie& movie, int first, int count, const FrameSink& sink) {
  std::array<gl::Download, 2> downloads;
  for (int i = 0; i <= count; ++i) {
    if (i < count) downloads[i % 2].Start(movie.Draw(first + i));
    if (i == 0) continue;
    Frame frame{downloads[(i - 1) % 2].Finish(), movie.is_data(), movie.captions()};
    KILN_RETURN_IF_ERROR(device.CheckHealth());
    KILN_RETURN_IF_ERROR(sink(std::move(frame)));
  }
  return absl::OkStatus();
}

}  // namespace kiln
