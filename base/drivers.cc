#include "base/drivers.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/text.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// The NVIDIA_ variables are listed one by one, since people keep API keys under that prefix too.
constexpr std::array kSettings = {"LD_LIBRARY_PATH",
                                  "LANG",
                                  "LANGUAGE",
                                  "LC_*",
                                  "EGL_*",
                                  "__EGL_*",
                                  "__GL*",
                                  "__NV_*",
                                  "LIBGL_*",
                                  "MESA_*",
                                  "GALLIUM_*",
                                  "LP_*",
                                  "DRI_PRIME",
                                  "DRIRC_CONFIGDIR",
                                  "AMD_DEBUG",
                                  "INTEL_DEBUG",
                                  "CUDA_VISIBLE_DEVICES",
                                  "NVIDIA_VISIBLE_DEVICES",
                                  "NVIDIA_DRIVER_CAPABILITIES"};
// Each of these variables holds paths separated by colons.
constexpr std::array kPathSettings = {"LD_LIBRARY_PATH",
                                      "LIBGL_DRIVERS_PATH",
                                      "DRIRC_CONFIGDIR",
                                      "__EGL_VENDOR_LIBRARY_DIRS",
                                      "__EGL_VENDOR_LIBRARY_FILENAMES",
                                      "__EGL_EXTERNAL_PLATFORM_CONFIG_DIRS"};
constexpr std::array kSystemPaths = {
    "/lib",           "/lib64",           "/usr/lib",          "/usr/lib64",  "/usr/share",
    "/usr/local/lib", "/usr/local/share", "/usr/local/nvidia", "/opt/amdgpu", "/run/opengl-driver",
    "/nix/store",     "/etc/ld.so.cache", "/etc/glvnd",        "/etc/egl",    "/etc/nvidia",
    "/etc/drirc"};

// Relative paths are skipped, since one would give access to the working folder.
void AddAbsolutePaths(std::istream&& list, char separator, std::vector<fs::path>& paths) {
  for (std::string path; std::getline(list, path, separator);) {
    if (path.starts_with('/')) paths.emplace_back(path);
  }
}

}  // namespace

std::map<std::string, std::string> DriverEnvironment() {
  std::map<std::string, std::string> settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    if (std::ranges::any_of(kSettings, [&](const char* pattern) { return MatchesGlob(pattern, name); }))
      settings.emplace(name, text.substr(text.find('=') + 1));
  }
  return settings;
}

std::vector<fs::path> DriverFiles() {
  std::vector<fs::path> paths(kSystemPaths.begin(), kSystemPaths.end());
  for (const char* name : kPathSettings) {
    if (const char* list = std::getenv(name)) AddAbsolutePaths(std::istringstream(list), ':', paths);
  }
  std::error_code error;
  for (const fs::directory_entry& list : fs::directory_iterator("/etc/ld.so.conf.d", error))
    AddAbsolutePaths(std::ifstream(list.path()), '\n', paths);
  return paths;
}

std::vector<fs::path> GpuDevices() {
  std::vector<fs::path> devices;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev", error)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("nvidia") || name == "dri" || name == "dxg") devices.push_back(entry);
  }
  std::ranges::sort(devices);
  return devices;
}

}  // namespace kiln
