#include "render/gl/device.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "render/gl/resources.h"

namespace kiln::gl {
namespace {

struct Candidate {
  EGLDeviceEXT handle;
  int index;
  bool software;
  // Whether CUDA_VISIBLE_DEVICES gives it to another job.
  bool is_withheld;
};

template <typename Function>
Function EglExtension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

// Schedulers give out GPUs by CUDA_VISIBLE_DEVICES, which EGL's list ignores. Only its UUIDs can be matched
// here, since its numbers are known to CUDA alone, and that cannot start in the sandbox.
bool IsHiddenFromCuda(EGLDeviceEXT device) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (visible == nullptr || !std::string_view(visible).starts_with("GPU-")) return false;
  const auto query = EglExtension<PFNEGLQUERYDEVICEBINARYEXTPROC>("eglQueryDeviceBinaryEXT");
  std::array<uint8_t, 16> uuid{};
  EGLint size = 0;
  if (query(device, EGL_DEVICE_UUID_EXT, uuid.size(), uuid.data(), &size) == EGL_FALSE) return false;
  // The variable may give only the start of each.
  const std::string start = fmt::format("GPU-{:02x}{:02x}{:02x}{:02x}", uuid[0], uuid[1], uuid[2], uuid[3]);
  return std::string_view(visible).find(start) == std::string_view::npos;
}

std::vector<Candidate> ListCandidates() {
  const auto query_devices = EglExtension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto query_string = EglExtension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  std::array<EGLDeviceEXT, 64> handles{};
  EGLint count = 0;
  if (query_devices == nullptr || query_string == nullptr) return {};
  if (query_devices(handles.size(), handles.data(), &count) == EGL_FALSE) return {};
  std::vector<Candidate> candidates;
  for (int i = 0; i < count; ++i) {
    const char* extensions = query_string(handles[i], EGL_EXTENSIONS);
    const std::string_view list = extensions == nullptr ? "" : extensions;
    const auto has = [&](const char* extension) { return list.find(extension) != std::string_view::npos; };
    candidates.push_back(
        {handles[i], i, has("EGL_MESA_device_software"),
         has("EGL_NV_device_cuda") && has("EGL_EXT_device_persistent_id") && IsHiddenFromCuda(handles[i])});
  }
  return candidates;
}

bool Suits(const std::string& choice, int index, bool software) {
  return choice.empty() || choice == (software ? "software" : "gpu") || choice == std::to_string(index);
}

absl::Status EglFailure(std::string_view step) {
  return absl::FailedPreconditionError(fmt::format("{} failed with EGL error {:#x}", step, eglGetError()));
}

EGLContext CreateContext(EGLDisplay display) {
  for (const EGLint minor : {6, 5}) {
    // A lost context is reported only to those who ask, but not every driver can be asked.
    for (const EGLint on_reset : {EGL_LOSE_CONTEXT_ON_RESET, EGL_NO_RESET_NOTIFICATION}) {
      // clang-format off
      const std::array<EGLint, 9> attributes = {
          EGL_CONTEXT_MAJOR_VERSION, 4,
          EGL_CONTEXT_MINOR_VERSION, minor,
          EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
          EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, on_reset,
          EGL_NONE};
      // clang-format on
      EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
      if (context != EGL_NO_CONTEXT) return context;
    }
  }
  return EGL_NO_CONTEXT;
}

std::string GlString(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

}  // namespace

int Device::Count() { return static_cast<int>(ListCandidates().size()); }

absl::StatusOr<std::unique_ptr<Device>> Device::Open(const std::string& choice) {
  std::vector<Candidate> candidates = ListCandidates();
  if (candidates.empty()) {
    return absl::FailedPreconditionError(
        "EGL lists no device. Install a GPU driver, or Mesa (libegl-mesa0 and libgl1-mesa-dri)");
  }
  std::stable_partition(candidates.begin(), candidates.end(), [](const Candidate& c) { return !c.software; });
  std::vector<std::string> notes;
  for (const Candidate& candidate : candidates) {
    std::string note = candidate.software ? "software" : "a GPU";
    if (candidate.is_withheld && choice != std::to_string(candidate.index)) {
      note = "not in CUDA_VISIBLE_DEVICES";
    } else if (Suits(choice, candidate.index, candidate.software)) {
      std::unique_ptr<Device> device(new Device());
      device->info_ = {candidate.index, candidate.software};
      const absl::Status started = device->Start(candidate.handle);
      if (started.ok() && Suits(choice, candidate.index, device->info_.software)) return device;
      note = started.ok() ? "software" : "unusable: " + MessageOf(started);
    }
    notes.push_back(fmt::format("device {} is {}", candidate.index, note));
  }
  return absl::FailedPreconditionError(fmt::format("this machine has no OpenGL 4.5 device{} ({})",
                                                   choice.empty() ? "" : " for --device " + choice,
                                                   JoinNames(notes)));
}

absl::Status Device::Start(void* egl_device) {
  display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, egl_device, nullptr);
  if (display_ == EGL_NO_DISPLAY) return EglFailure("eglGetPlatformDisplay");
  if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) return EglFailure("eglInitialize");
  if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return EglFailure("eglBindAPI");
  context_ = CreateContext(display_);
  if (context_ == EGL_NO_CONTEXT) return EglFailure("eglCreateContext");
  if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
    return EglFailure("eglMakeCurrent");
  }
  if (gladLoadGL(eglGetProcAddress) == 0) {
    return absl::FailedPreconditionError("OpenGL's functions did not load");
  }

  info_.renderer = GlString(GL_RENDERER);
  info_.version = GlString(GL_VERSION);
  // Mesa falls back to software behind a GPU's device when it has no driver for it.
  info_.software = info_.software || info_.renderer.starts_with("llvmpipe");
  uses_compute_shaders_ = !info_.software;
  WatchForErrors();
  resources_ = std::make_unique<Resources>();
  return absl::OkStatus();
}

void Device::WatchForErrors() {
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
  for (const GLenum type : {GL_DEBUG_TYPE_ERROR, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR}) {
    glDebugMessageControl(GL_DEBUG_SOURCE_API, type, GL_DONT_CARE, 0, nullptr, GL_TRUE);
  }
  const auto keep_first = [](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text,
                             const void* target) {
    auto* complaint = static_cast<std::string*>(const_cast<void*>(target));
    if (complaint->empty()) *complaint = text;
  };
  glDebugMessageCallback(keep_first, &complaint_);
}

// The display is never terminated: all of a device's users in the process share it.
Device::~Device() {
  resources_.reset();
  if (context_ == EGL_NO_CONTEXT) return;
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

absl::Status Device::CheckHealth() {
  if (glGetGraphicsResetStatus() != GL_NO_ERROR) return absl::UnavailableError("the OpenGL context was lost");
  const GLenum error = glGetError();
  const std::string complaint = std::exchange(complaint_, "");
  KILN_RETURN_IF_ERROR(std::exchange(failure_, absl::OkStatus()));
  if (error == GL_NO_ERROR && complaint.empty()) return absl::OkStatus();
  return absl::InternalError(fmt::format("OpenGL reported error {:#x}: {}", error, complaint));
}

}  // namespace kiln::gl
