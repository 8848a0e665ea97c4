#pragma once

#include <string_view>
#include <vector>

namespace kiln {

// The part of a JPEG that comes before its compressed pixels.
struct JpegHeader {
  // The content of each segment, without its marker and length.
  std::vector<std::string_view> segments;
  // The offset at which the segments end. It lies past the end of a file that is cut within one.
  size_t end = 0;
};

// Walks the segments up to the first scan, or as far as they are sound. `bytes` is not trusted.
JpegHeader ReadJpegHeader(std::string_view bytes);

// Returns whether the file has its end marker. The decoder pads a cut JPEG with grey, and reports success.
bool IsWholeJpeg(std::string_view bytes);

}  // namespace kiln
