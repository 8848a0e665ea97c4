#include "service/process/machine.h"

#include <pwd.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "service/process/cgroup.h"

namespace kiln {
namespace {

Path XdgFolder(const char* variable, const char* under_home) {
  // The specification says to ignore a relative path.
  if (const Path base = EnvironmentValue(variable); base.is_absolute()) return base / "kiln";
  const Path home = EnvironmentValue("HOME");
  return (home.empty() ? TemporaryFolder() : home) / under_home / "kiln";
}

const CgroupLimits& Limits() {
  static const CgroupLimits kLimits = ReadCgroupLimits();
  return kLimits;
}

}  // namespace

int UsableCores() {
  cpu_set_t cores;
  const int allowed = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
  return static_cast<int>(std::min<double>(allowed, std::ceil(Limits().cores.value_or(allowed))));
}

uint64_t DefaultJobMemoryBytes() {
  const uint64_t physical = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return std::min(physical, Limits().memory_bytes.value_or(physical)) / 4 * 3;
}

void RaiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::string UserName() {
  for (const char* variable : {"KILN_USER", "USER"}) {
    if (const std::string name = EnvironmentValue(variable); !name.empty()) return Printable(name);
  }
  const passwd* account = getpwuid(getuid());
  return account == nullptr ? "" : Printable(account->pw_name);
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
