#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/non_copyable.h"
#include "base/status.h"
#include "image/image.h"

struct tiff;

namespace kiln {

// Reads the first picture of a TIFF in memory, through libtiff: OpenImageIO 2.4 hides the tags that it does
// not know, which are all of GeoTIFF's. An error's message completes "the heightmap ...".
class TiffFile : NonCopyable {
 public:
  // `bytes` is not trusted, and must outlive the file.
  explicit TiffFile(std::string_view bytes);
  ~TiffFile();

  struct Samples {
    Grid<float> values;
    int bits = 0;
    bool is_unsigned = false;
  };

  // Returns the first channel as stored, with NaN where an alpha channel or a mask is clear. The other
  // methods may be called only once this has succeeded.
  absl::StatusOr<Samples> ReadSamples();

  // Each returns a tag's value, which is empty if the file lacks the tag or has it with another type.
  std::string Text(uint32_t tag) const;
  std::vector<double> Doubles(uint32_t tag) const;
  std::vector<uint16_t> Shorts(uint32_t tag) const;

 private:
  struct Layout;

  absl::StatusOr<Layout> ReadLayout() const;
  absl::StatusOr<Grid<float>> ReadChannel(const Layout& layout, int channel);
  // Returns an empty grid if the file has neither.
  absl::StatusOr<Grid<float>> ReadAlphaOrMask(const Layout& layout);
  absl::Status Damaged() const;
  template <typename Value>
  std::vector<Value> Values(uint32_t tag, int type) const;

  std::string_view bytes_;
  uint64_t position_ = 0;
  // libtiff's first complaint.
  std::string error_;
  tiff* tiff_ = nullptr;
};

}  // namespace kiln
