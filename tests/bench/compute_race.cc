// compute-race times what a GPU does in compute shaders both ways in software, for compute_bench.py. Each
// line has a subject, and its milliseconds on the processor and with the shaders.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>

#include "render/gl/device.h"
#include "tests/gpu/subjects.h"

namespace kiln::gpu {
namespace {

using Work = std::function<absl::Status()>;
using Times = std::array<double, 15>;

double MedianOf(Times times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

// The two ways alternate, so that a busy spell slows both. The median passes over the first run, which
// compiles the shaders.
absl::Status Race(const char* subject, const Work& work, gl::Device& device) {
  Times own{};
  Times shaders{};
  for (size_t run = 0; run < own.size(); ++run) {
    for (const bool uses_shaders : {false, true}) {
      device.set_uses_compute_shaders(uses_shaders);
      const auto start = std::chrono::steady_clock::now();
      KILN_RETURN_IF_ERROR(work());
      const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
      (uses_shaders ? shaders : own)[run] = time.count();
    }
  }
  fmt::print("{} {} {}\n", subject, MedianOf(own), MedianOf(shaders));
  return absl::OkStatus();
}

absl::Status RaceAll() {
  KILN_ASSIGN_OR_RETURN(const auto opened, gl::Device::Open("software"));
  gl::Device& device = *opened;
  const Viewer ten_frames = [&](Movie& movie) {
    return RenderFrames(device, movie, 0, 10, [](const Frame&) { return absl::OkStatus(); });
  };
  const Work sums = [&] { return BakeUnpeeled(device).status(); };
  const Work peeling = [&] { return BakeProp(device).status(); };
  const Work lamps = [&] { return ShowScene(device, ten_frames); };
  KILN_RETURN_IF_ERROR(Race("sums", sums, device));
  KILN_RETURN_IF_ERROR(Race("peeling", peeling, device));
  return Race("lamps", lamps, device);
}

}  // namespace
}  // namespace kiln::gpu

int main() {
  const absl::Status status = kiln::gpu::RaceAll();
  if (!status.ok()) fmt::print(stderr, "{}\n", kiln::MessageOf(status));
  return status.ok() ? 0 : 1;
}
