#pragma once

#include <map>
#include <string>

namespace kiln {

// Returns a job process's whole environment: its drivers' settings and Kiln's own, and so no credentials. It
// also makes the folders that it names for compiled shaders.
std::map<std::string, std::string> JobEnvironment(int threads);

}  // namespace kiln
