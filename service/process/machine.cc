#include "service/process/machine.h"

#include <sched.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "base/text.h"

namespace kiln {
namespace {

Path XdgFolder(const char* variable, const char* under_home) {
  // The specification says to ignore a relative path.
  if (const Path base = EnvironmentValue(variable); base.is_absolute()) return base / "kiln";
  const Path home = EnvironmentValue("HOME");
  return (home.empty() ? TemporaryFolder() : home) / under_home / "kiln";
}

}  // namespace

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

uint64_t DefaultJobMemoryBytes() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 4 * 3;
}

std::string HostName() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return Printable(name.data());
}

std::string EnvironmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Path DefaultDataFolder() { return XdgFolder("XDG_DATA_HOME", ".local/share"); }

Path DefaultCacheFolder() { return XdgFolder("XDG_CACHE_HOME", ".cache"); }

Path TemporaryFolder() {
  const std::string folder = EnvironmentValue("TMPDIR");
  return folder.empty() ? "/tmp" : folder;
}

}  // namespace kiln
