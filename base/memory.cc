#include "base/memory.h"

#include <sys/mman.h>

#include <memory>

namespace kiln {

void PreferHugePages(void* block, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (bytes < 4 * kHugePage || std::align(kHugePage, kHugePage, block, bytes) == nullptr) return;
  madvise(block, bytes - bytes % kHugePage, MADV_HUGEPAGE);
}

void Prefault(void* block, size_t bytes) {
  constexpr size_t kPage = 4096;
  if (std::align(kPage, kPage, block, bytes) != nullptr)
    madvise(block, bytes - bytes % kPage, MADV_POPULATE_WRITE);
}

}  // namespace kiln
