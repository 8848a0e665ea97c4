#pragma once

#include <memory>
#include <string>

#include "base/non_copyable.h"
#include "base/status.h"

namespace kiln::gl {

class Resources;

struct DeviceInfo {
  // The device's place in EGL's list, which is not in CUDA's order.
  int index = 0;
  bool software = false;
  std::string renderer;
  // The versions of OpenGL and of the driver, as the driver words them.
  std::string version;
};

// A windowless OpenGL 4.6 or 4.5 core context, current on the thread that opened it. Keep one at a time.
class Device : NonCopyable {
 public:
  // `choice` is "software", "gpu", an index, or "" for a GPU if one works and software otherwise.
  static absl::StatusOr<std::unique_ptr<Device>> Open(const std::string& choice = "");
  ~Device();

  // Returns how many devices EGL lists, including those that do not work.
  static int Count();

  const DeviceInfo& info() const { return info_; }
  // Whether work that is not drawing goes to compute shaders, as it does on a GPU, which would otherwise idle
  // while the processor did it. Tests set it, to compare the two ways.
  bool uses_compute_shaders() const { return uses_compute_shaders_; }
  void set_uses_compute_shaders(bool uses) { uses_compute_shaders_ = uses; }
  Resources& resources() { return *resources_; }

  // Keeps the first error for CheckHealth to return.
  void Report(const absl::Status& status) { failure_.Update(status); }
  // Fails if the context was lost or anything failed since the last call. Do not trust what was drawn since.
  absl::Status CheckHealth();

 private:
  Device() = default;
  absl::Status Start(void* egl_device);
  void WatchForErrors();

  void* display_ = nullptr;
  void* context_ = nullptr;
  DeviceInfo info_;
  bool uses_compute_shaders_ = false;
  absl::Status failure_;
  // The first error message that the driver gave.
  std::string complaint_;
  std::unique_ptr<Resources> resources_;
};

}  // namespace kiln::gl
