#pragma once

#include <libdeflate.h>

#include <cstdint>
#include <string_view>

namespace kiln {

// Returns the checksum of PNG and zlib. `so_far` is that of any bytes that came before.
inline uint32_t Crc32(std::string_view bytes, uint32_t so_far = 0) {
  return libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

}  // namespace kiln
