#include "formats/picture/jpeg.h"

#include <algorithm>

#include "formats/bytes.h"

namespace kiln {

JpegHeader ReadJpegHeader(std::string_view bytes) {
  constexpr char kMarker = '\xFF';
  constexpr char kStartOfScan = '\xDA';
  JpegHeader header{.end = 2};
  for (size_t& at = header.end;
       at + 4 <= bytes.size() && bytes[at] == kMarker && bytes[at + 1] != kStartOfScan;) {
    // A marker's first byte may be repeated, as padding.
    if (bytes[at + 1] == kMarker) {
      ++at;
      continue;
    }
    const size_t size = std::max(BigEndian(bytes.substr(at + 2, 2)), 2U);
    header.segments.push_back(bytes.substr(at + 4, size - 2));
    at += 2 + size;
  }
  return header;
}

// The header is stepped over, since a thumbnail within it has an end marker of its own.
bool IsWholeJpeg(std::string_view bytes) {
  return bytes.find("\xFF\xD9", ReadJpegHeader(bytes).end) != std::string_view::npos;
}

}  // namespace kiln
