#include "base/drivers.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

#include "base/sibling.h"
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

// Only the relocatable archive has this folder. packaging/archive.py fills it.
fs::path BundleFolder() { return SiblingProgram("../lib/kiln/bundled").lexically_normal(); }

// Returns the files that name the machine's own EGL drivers.
std::set<std::string> InstalledVendors() {
  std::set<std::string> files;
  std::error_code error;
  for (const char* folder : {"/etc/glvnd/egl_vendor.d", "/usr/share/glvnd/egl_vendor.d"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) files.insert(entry.path());
  }
  return files;
}

bool HasRenderNode() {
  std::error_code error;
  return std::ranges::any_of(fs::directory_iterator("/dev/dri", error), [](const fs::directory_entry& entry) {
    return entry.path().filename().native().starts_with("renderD");
  });
}

// Points the bundled libraries at their own files. Two copies of Mesa cannot share a process, so the
// machine's is used if it may have a GPU to drive, and otherwise the bundled one, beside any other maker's
// driver.
void AddBundleSettings(const fs::path& bundle, std::map<std::string, std::string>& settings) {
  settings["PROJ_DATA"] = bundle;
  // Kiln needs none, and the machine's may not suit the bundled library.
  settings["LIBHEIF_PLUGIN_PATH"] = bundle / "none";
  if (settings.contains("__EGL_VENDOR_LIBRARY_FILENAMES") || settings.contains("__EGL_VENDOR_LIBRARY_DIRS"))
    return;
  std::string vendors;
  for (const std::string& file : InstalledVendors()) {
    const bool is_mesa = file.ends_with("mesa.json");
    if (is_mesa && HasRenderNode()) return;
    if (!is_mesa) vendors += file + ':';
  }
  settings["__EGL_VENDOR_LIBRARY_FILENAMES"] = vendors + (bundle / "mesa.json").native();
  settings["LIBGL_DRIVERS_PATH"] = bundle / "dri";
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
  if (std::error_code error; fs::exists(BundleFolder(), error)) AddBundleSettings(BundleFolder(), settings);
  return settings;
}

std::vector<fs::path> DriverFiles() {
  std::vector<fs::path> paths(kSystemPaths.begin(), kSystemPaths.end());
  paths.push_back(BundleFolder());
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
