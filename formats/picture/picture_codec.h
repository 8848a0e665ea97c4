// What picture.cc asks of the libraries behind it. A fault is a reason in words, or "" for none.
//
// OpenImageIO is behind a module, kiln-pictures.so, which is loaded only once a picture needs it. Its 260
// libraries take longer to load than most jobs take to run.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/non_copyable.h"

namespace kiln {

enum class Sample { k8, k16, kFloat };

struct PictureShape {
  int width = 0;
  int height = 0;
  int channels = 0;
  // The orientation, as EXIF numbers it.
  int orientation = 1;
};

// A picture in memory, which is not trusted and must outlive this. Alpha is straight.
class PictureDecoder : NonCopyable {
 public:
  virtual ~PictureDecoder() = default;

  // Call each once, in this order.
  virtual std::string Open(PictureShape& shape) = 0;
  virtual std::string Read(int channels, Sample sample, void* texels, size_t texel_bytes) = 0;
};

// One part of an EXR, at one mipmap level.
struct ExrImage {
  struct Window {
    bool operator==(const Window&) const = default;

    int64_t x;
    int64_t y;
    int64_t width;
    int64_t height;
  };

  struct Channel {
    std::string name;
    // Whether it holds unsigned whole numbers, such as objects' ids.
    bool is_whole;
  };

  int part = 0;
  int level = 0;
  std::string part_name;
  Window data{};
  Window display{};
  std::vector<Channel> channels;
  bool is_deep = false;
  float pixel_aspect = 1;
  // The x and y of red, green, blue and white.
  std::optional<std::array<float, 8>> chromaticities;
};

// An EXR in memory, which is not trusted and must outlive this.
class ExrDecoder : NonCopyable {
 public:
  virtual ~ExrDecoder() = default;

  // Call it once, and first.
  virtual std::string Open() = 0;
  // Returns nothing after the last image, or if there is a `fault`.
  virtual std::optional<ExrImage> NextImage() = 0;
  virtual std::string fault() = 0;
  // Reads the data window of `count` channels as floats, or as 32-bit integers if the first is whole.
  virtual std::string Read(const ExrImage& image, int first, int count, void* texels, size_t texel_bytes) = 0;
};

// Rows with no padding, of which each texel's first `channels` are written.
struct Texels {
  const void* first;
  int width;
  int height;
  int channels;
  Sample sample;
  size_t texel_bytes;
};

struct PictureModule {
  // Change its number whenever anything in this file changes.
  static constexpr const char* kSymbol = "kKilnPictureModule2";

  // `format` is an extension. OpenImageIO would otherwise try every reader that it has.
  std::unique_ptr<PictureDecoder> (*new_decoder)(const char* format, std::string_view bytes);
  std::string (*write_jpeg)(const Texels& texels, std::string& file);
  // A single channel keeps its floats, and is named Y. Others become half floats.
  std::string (*write_exr)(const Texels& texels, const std::string& software, std::string& file);
  std::unique_ptr<ExrDecoder> (*new_exr_decoder)(std::string_view bytes);
  // Returns the orientation as EXIF numbers it. `exif` starts at its TIFF header.
  int (*read_exif_orientation)(std::string_view exif);
  // Whether a viewer that applies this ICC profile shows what it would with none.
  bool (*shows_as_srgb)(std::string_view profile);
};

extern "C" const PictureModule kKilnPictureModule2;

}  // namespace kiln
