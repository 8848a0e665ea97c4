#pragma once

#include <glm/vec4.hpp>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "formats/picture/picture_codec.h"
#include "formats/picture/presentation.h"

namespace kiln {

// Reads all that an EXR holds, one layer at a time. A layer is the R, G, B and A that share a prefix, or any
// other one channel, of one part at one mipmap level. An error's message completes "the picture ...".
class ExrReader : NonCopyable {
 public:
  // `bytes` is not trusted.
  static absl::StatusOr<std::unique_ptr<ExrReader>> Open(std::string bytes);

  // Returns a unique name for each layer, such as "layer diffuse" or "channel Z of part right". The first
  // part's own colour is "".
  std::vector<std::string> LayerNames() const;

  // Returns the layer's display window, in which channels are 0 beyond the data window. A lone channel is
  // grey, a missing alpha is 1, and whole numbers have their low half in red and their high half in green.
  absl::StatusOr<Grid<glm::vec4>> Read(size_t layer) const;

  // Returns how the first part asks to be shown.
  Presentation presentation() const;

 private:
  struct Layer {
    std::string name;
    size_t image = 0;
    // The image's channel for red, green, blue and alpha, or -1.
    std::array<int, 4> channels = {-1, -1, -1, -1};
    bool is_gray = false;
  };

  void AddLayersOf(size_t image);
  absl::StatusOr<Grid<glm::vec4>> ReadDataWindow(const Layer& layer) const;

  std::string bytes_;
  std::unique_ptr<ExrDecoder> decoder_;
  std::vector<ExrImage> images_;
  std::vector<Layer> layers_;
};

}  // namespace kiln
