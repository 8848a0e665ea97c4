#include "formats/module_loader.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <string>

#include "base/sibling.h"

namespace kiln {

std::vector<std::filesystem::path> ModulePaths() {
  std::vector<std::filesystem::path> paths;
  for (const std::string file : {kPictureModuleFile, kVideoModuleFile})
    paths.insert(paths.end(), {SiblingProgram(file), SiblingProgram("../lib/kiln/" + file)});
  return paths;
}

absl::StatusOr<const void*> FindModuleSymbol(const char* file, const char* name) {
  std::string reason;
  for (const std::filesystem::path& path : ModulePaths()) {
    if (path.filename() != file) continue;
    void* library = dlopen(path.c_str(), RTLD_LAZY);
    if (const void* symbol = library != nullptr ? dlsym(library, name) : nullptr) return symbol;
    const char* fault = dlerror();
    if (reason.empty() || std::filesystem::exists(path)) reason = fault;
  }
  return absl::InternalError(
      fmt::format("needs {}, which did not load ({}); install Kiln again", file, reason));
}

}  // namespace kiln
