// What graphics drivers need of the machine, so that a process can be given that and nothing else.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace kiln {

// This process's settings for the dynamic loader, EGL, Mesa, NVIDIA's driver and the locale.
std::map<std::string, std::string> DriverEnvironment();

// The files and folders that libraries, drivers and their settings are loaded from. Some may not exist.
std::vector<std::filesystem::path> DriverFiles();

// The GPUs' device files.
std::vector<std::filesystem::path> GpuDevices();

// The variables that name Mesa's and NVIDIA's caches of compiled shaders.
inline constexpr const char* kMesaCacheVariable = "MESA_SHADER_CACHE_DIR";
inline constexpr const char* kNvidiaCacheVariable = "__GL_SHADER_DISK_CACHE_PATH";

}  // namespace kiln
