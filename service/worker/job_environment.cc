#include "service/worker/job_environment.h"

#include "base/drivers.h"
#include "service/process/machine.h"

namespace kiln {
namespace {

// A driver runs what it finds in its cache, so a job process must not share the one that other programs use.
void ChooseShaderCaches(std::map<std::string, std::string>& environment) {
  const Path own = DefaultCacheFolder().native() + "-shaders";
  for (const char* variable : {kMesaCacheVariable, kNvidiaCacheVariable}) {
    const auto [entry, is_ours] = environment.try_emplace(variable, own);
    if ((is_ours ? MakePrivateFolder(own) : MakeFolders(entry->second)).ok()) continue;
    environment["MESA_SHADER_CACHE_DISABLE"] = "true";
    environment["__GL_SHADER_DISK_CACHE"] = "0";
  }
}

}  // namespace

std::map<std::string, std::string> JobEnvironment(int threads) {
  std::map<std::string, std::string> environment = DriverEnvironment();
  for (const char* name : {"KILN_SIMD", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    if (const std::string value = EnvironmentValue(name); !value.empty()) environment[name] = value;
  }
  // With 0, llvmpipe draws on the calling thread, which beats handing work to one other.
  environment["LP_NUM_THREADS"] = std::to_string(threads > 1 ? threads : 0);
  ChooseShaderCaches(environment);
  return environment;
}

}  // namespace kiln
