#include "service/client/local_renderer.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/drivers.h"
#include "service/messages.h"
#include "service/worker/job_process.h"

namespace kiln {
namespace {

// Installing a library changes its folder's time, and usually the loader's cache too.
std::string StampOf(const Path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return "";
  return fmt::format("{} {} {}.{}\n", path.native(), status.st_ino, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace

std::string LocalRenderer::CacheKey() const {
  std::string facts = fmt::format("renderer of {} for user {} after boot {}", device_, geteuid(),
                                  ReadFile("/proc/sys/kernel/random/boot_id").value_or(RandomHex(16)));
  for (const auto& [name, value] : DriverEnvironment()) facts += fmt::format("{}={}\n", name, value);
  for (const Path& path : DriverFiles()) facts += StampOf(path) + StampOf(path / "dri");
  for (const Path& path : GpuDevices()) facts += StampOf(path);
  return DigestOf(facts);
}

std::string LocalRenderer::AskDriver() const {
  const internal::Machine machine = JobProcess({.program = job_program_})
                                        .DescribeMachine(/*probe_encoders=*/false)
                                        .value_or(internal::Machine());
  for (const internal::Machine::Device& device : machine.devices()) {
    if (IsDeviceChosen(device_, device.software(), device.index()))
      return RendererWithDriver(device.renderer(), device.version());
  }
  return "";
}

void LocalRenderer::Remember(const std::string& renderer) {
  // A failure only means asking again.
  if (renderer != renderer_ && !renderer.empty()) cache_.SaveEntry(CacheKey(), renderer).IgnoreError();
  renderer_ = renderer;
}

bool LocalRenderer::Matches(const v1::Fingerprint& made_on) {
  if (made_on.renderer().empty()) return true;
  const std::lock_guard lock(mutex_);
  if (!renderer_) renderer_ = cache_.LoadEntry(CacheKey());
  if (!renderer_) Remember(AskDriver());
  return renderer_ == RendererWithDriver(made_on.renderer(), made_on.driver());
}

void LocalRenderer::Note(const v1::Fingerprint& made_on) {
  const std::lock_guard lock(mutex_);
  if (!made_on.renderer().empty()) Remember(RendererWithDriver(made_on.renderer(), made_on.driver()));
}

}  // namespace kiln
