// Defaults that come from the machine and the user's environment.
#pragma once

#include <cstdint>
#include <string>

#include "base/files.h"

namespace kiln {

inline constexpr const char* kDefaultAddress = "127.0.0.1:7480";
inline constexpr uint64_t kMebibyte = uint64_t{1} << 20;

// The cores that this process may run on, or its container's share if that is less.
int UsableCores();
// What all of a machine's job processes may keep resident: three quarters of its memory, or its container's.
uint64_t DefaultJobMemoryBytes();
// Lets this process open as many files and sockets as the system allows it. The usual default is only 1,024.
void RaiseDescriptorLimit();
std::string HostName();
std::string UserName();

// "" if it is not set.
std::string EnvironmentValue(const char* name);

// Kiln's folders under the XDG base directories.
Path DefaultDataFolder();
Path DefaultCacheFolder();
Path TemporaryFolder();

}  // namespace kiln
