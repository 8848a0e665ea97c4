#pragma once

#include <map>
#include <string>

namespace kiln {

// All of a job process's environment: its drivers' settings and Kiln's own, and so no credentials. It makes
// the folders that it names for compiled shaders.
std::map<std::string, std::string> JobEnvironment(int threads);

}  // namespace kiln
