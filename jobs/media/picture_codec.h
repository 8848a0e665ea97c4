// What picture.cc asks of the libraries behind it. A fault is a reason in words, or "" for none.
//
// OpenImageIO is behind a module, kiln-pictures.so, which is loaded only once a picture needs it. Its 260
// libraries take longer to load than most jobs take to run.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/non_copyable.h"

namespace kiln {

enum class Sample { k8, k16, kFloat };

struct PictureShape {
  int width = 0;
  int height = 0;
  int channels = 0;
  // As EXIF numbers them.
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
  // `format` is an extension. OpenImageIO would otherwise try every reader that it has.
  std::unique_ptr<PictureDecoder> (*new_decoder)(const char* format, std::string_view bytes);
  std::string (*write_jpeg)(const Texels& texels, std::string& file);
  // A single channel keeps its floats, and is named Y. Others become half floats.
  std::string (*write_exr)(const Texels& texels, const std::string& software, std::string& file);
};

// The module's one symbol. Change its number whenever anything above changes.
extern "C" const PictureModule kKilnPictureModule1;
inline constexpr const char* kPictureModuleSymbol = "kKilnPictureModule1";

}  // namespace kiln
