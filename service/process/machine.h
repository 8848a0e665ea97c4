// Defaults that come from the machine and the user's environment.
#pragma once

#include <cstdint>
#include <string>

#include "base/files.h"

namespace kiln {

inline constexpr const char* kDefaultAddress = "127.0.0.1:7480";
inline constexpr uint64_t kMebibyte = uint64_t{1} << 20;

// Returns how many cores this process may run on, or its container's share if that is less.
int UsableCores();
// Returns the memory for all job processes together: three quarters of the machine's, or of the container's.
uint64_t DefaultJobMemoryBytes();
// Lets this process open as many files and sockets as the system allows it. The usual default is only 1,024.
void RaiseDescriptorLimit();
std::string HostName();
std::string UserName();

// Returns an environment variable's value, or "" if it is not set.
std::string EnvironmentValue(const char* name);

// These two return Kiln's folders under the XDG base directories.
Path DefaultDataFolder();
Path DefaultCacheFolder();
Path TemporaryFolder();

}  // namespace kiln
