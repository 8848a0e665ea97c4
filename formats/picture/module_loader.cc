#include "formats/picture/module_loader.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "formats/picture/picture.h"

namespace kiln {

absl::StatusOr<const void*> FindModuleSymbol(const char* name) {
  std::string reason;
  for (const std::filesystem::path& path : PictureModulePaths()) {
    void* library = dlopen(path.c_str(), RTLD_LAZY);
    if (const void* symbol = library != nullptr ? dlsym(library, name) : nullptr) return symbol;
    const char* fault = dlerror();
    if (reason.empty() || std::filesystem::exists(path)) reason = fault;
  }
  return absl::InternalError(
      fmt::format("needs kiln-pictures.so, which did not load ({}); install Kiln again", reason));
}

}  // namespace kiln
