// Loads Kiln's modules, which hold the libraries that are too slow to load for every job.
#pragma once

#include <filesystem>
#include <vector>

#include "base/status.h"

namespace kiln {

inline constexpr const char* kPictureModuleFile = "kiln-pictures.so";
inline constexpr const char* kVideoModuleFile = "kiln-video.so";

// Returns each place where a module may lie: beside the program, or where a package puts it.
std::vector<std::filesystem::path> ModulePaths();

// Returns the address of one of a module's symbols. An error's message completes "the file ...".
absl::StatusOr<const void*> FindModuleSymbol(const char* file, const char* name);

// Returns a table of functions, which names its own symbol, from a module.
template <typename Table>
absl::StatusOr<const Table*> LoadFromModule(const char* file = kPictureModuleFile) {
  static const absl::StatusOr<const void*> kTable = FindModuleSymbol(file, Table::kSymbol);
  KILN_RETURN_IF_ERROR(kTable.status());
  return static_cast<const Table*>(*kTable);
}

}  // namespace kiln
