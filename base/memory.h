#pragma once

#include <cstddef>

namespace kiln {

// Asks for a large block that has not been touched yet to be backed by huge pages. Filling it then takes a
// five-hundredth of the page faults. Small blocks are left alone.
void PreferHugePages(void* block, size_t bytes);

// Asks the kernel to back a block now, so that several threads can share the cost of a large one.
void Prefault(void* block, size_t bytes);

}  // namespace kiln
