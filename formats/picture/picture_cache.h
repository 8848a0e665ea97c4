#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"
#include "image/image.h"

namespace kiln {

// Keeps one model's pictures for the next, since the models of a set tend to share them. A device keeps a
// texture for as long as its image lives, so this saves uploads too.
class PictureCache {
 public:
  // Calls DecodePicture, unless these bytes were decoded for this model or the one before.
  absl::StatusOr<std::shared_ptr<const Image>> Decode(std::string_view bytes, std::string_view name = "");

  // Call it after reading each model. Forgets what that model did not use, unless it had no pictures at all.
  void EndModel();

 private:
  // The decoded pictures, by digest and extension.
  using Pictures = std::map<std::string, std::shared_ptr<const Image>>;

  Pictures previous_;
  Pictures current_;
};

}  // namespace kiln
