#pragma once

#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/status.h"
#include "render/image.h"

namespace kiln {

// Remembers the last few pictures decoded. A device keeps a texture for as long as its image lives, so this
// saves uploads too.
class PictureCache {
 public:
  // As DecodePicture.
  absl::StatusOr<std::shared_ptr<const Image>> Decode(std::string_view bytes);

 private:
  // By digest, most recently used first.
  std::list<std::pair<std::string, std::shared_ptr<const Image>>> recent_;
  size_t texels_ = 0;
};

}  // namespace kiln
