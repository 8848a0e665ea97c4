#include "formats/picture/picture_cache.h"

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "formats/picture/picture.h"

namespace kiln {
namespace {

constexpr size_t kKeptTexels = size_t{4096} * 4096;

}  // namespace

absl::StatusOr<std::shared_ptr<const Image>> PictureCache::Decode(std::string_view bytes,
                                                                  std::string_view name) {
  const std::string digest =
      DigestOf(bytes) + std::string(name.substr(std::min(name.rfind('.'), name.size())));
  current_.insert(previous_.extract(digest));
  if (!current_.contains(digest)) {
    KILN_ASSIGN_OR_RETURN(Image picture, DecodePicture(bytes, name));
    current_[digest] = std::make_shared<const Image>(std::move(picture));
  }
  return current_[digest];
}

void PictureCache::EndModel() {
  if (current_.empty()) return;
  previous_ = std::exchange(current_, {});
  size_t texels = 0;
  std::erase_if(previous_,
                [&](const auto& entry) { return (texels += entry.second->cells.size()) > kKeptTexels; });
}

}  // namespace kiln
