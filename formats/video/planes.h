#pragma once

#include <array>

#include "base/non_copyable.h"
#include "base/status.h"
#include "image/image.h"

struct AVFrame;
struct SwsContext;

namespace kiln {

// Turns pictures into a video encoder's pixels. Converting colours before enlarging saves much work.
class PlaneFiller : NonCopyable {
 public:
  ~PlaneFiller();

  // `frame` is BGR0, GBRP, or planar BT.709 YUV of 8 bits. Where it is larger than the enlarged picture, the
  // edge repeats. Every picture must have one size.
  absl::Status Fill(const Image& picture, int zoom, AVFrame& frame);

 private:
  absl::Status ConvertToYuv(const Image& picture);

  SwsContext* converter_ = nullptr;
  // Their rows are longer than the picture's, since swscale writes whole vectors.
  std::array<Gray8Image, 3> yuv_;
};

}  // namespace kiln
