#include "jobs/media/picture_cache.h"

#include <algorithm>

#include "base/digest.h"
#include "jobs/media/picture.h"

namespace kiln {
namespace {

constexpr size_t kKeptTexels = size_t{2048} * 2048;
constexpr size_t kKeptPictures = 16;

}  // namespace

absl::StatusOr<std::shared_ptr<const Image>> PictureCache::Decode(std::string_view bytes) {
  const std::string digest = DigestOf(bytes);
  const auto known =
      std::find_if(recent_.begin(), recent_.end(), [&](const auto& entry) { return entry.first == digest; });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
    return known->second;
  }
  KILN_ASSIGN_OR_RETURN(Image picture, DecodePicture(bytes));
  const auto shared = std::make_shared<const Image>(std::move(picture));
  recent_.emplace_front(digest, shared);
  texels_ += shared->cells.size();
  for (; texels_ > kKeptTexels || recent_.size() > kKeptPictures; recent_.pop_back()) {
    texels_ -= recent_.back().second->cells.size();
  }
  return shared;
}

}  // namespace kiln
