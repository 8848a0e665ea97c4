// Lists what graphics drivers need from the machine, so that a process can be given that and nothing else.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace kiln {

// Returns this process's environment variables for the dynamic loader, EGL, Mesa, NVIDIA and the locale, with
// those that the relocatable archive needs to find its own renderer.
std::map<std::string, std::string> DriverEnvironment();

// Returns the paths that libraries, drivers and their settings are loaded from. Some may not exist.
std::vector<std::filesystem::path> DriverFiles();

// Returns the GPUs' device files.
std::vector<std::filesystem::path> GpuDevices();

// The variables that name Mesa's and NVIDIA's caches of compiled shaders.
inline constexpr const char* kMesaCacheVariable = "MESA_SHADER_CACHE_DIR";
inline constexpr const char* kNvidiaCacheVariable = "__GL_SHADER_DISK_CACHE_PATH";

}  // namespace kiln
