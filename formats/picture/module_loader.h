// Loads kiln-pictures.so, which holds the libraries that are too slow to load for every job.
#pragma once

#include "base/status.h"

namespace kiln {

// Returns the address of one of the module's symbols. An error's message completes "the file ...".
absl::StatusOr<const void*> FindModuleSymbol(const char* name);

// Returns one of the module's tables of functions, each of which names its own symbol.
template <typename Table>
absl::StatusOr<const Table*> LoadFromModule() {
  static const absl::StatusOr<const void*> kTable = FindModuleSymbol(Table::kSymbol);
  KILN_RETURN_IF_ERROR(kTable.status());
  return static_cast<const Table*>(*kTable);
}

}  // namespace kiln
