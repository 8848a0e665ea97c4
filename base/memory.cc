#include "base/memory.h"

#include <sys/mman.h>

#include <memory>

namespace kiln {

void PreferHugePages(void* block, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (bytes < 4 * kHugePage || std::align(kHugePage, kHugePage, block, bytes) == nullptr) return;
  madvise(block, bytes - bytes % kHugePage, MADV_HUGEPAGE);
}

}  // namespace kiln
