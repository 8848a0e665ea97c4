#include "render/self_test.h"

#include "render/bake/thumbnail.h"

namespace kiln {

absl::Status DrawTestPicture(gl::Device& device) {
  constexpr int kSide = 16;
  // The picture is the lower left half of a square, in green.
  const Part half{
      .indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .normals = {3, {0, 0, 1}}};
  const Surface surface{.parts = {half}, .materials = {{.base_color = {0, 1, 0, 1}, .metallic = 0}}};
  KILN_ASSIGN_OR_RETURN(const Image picture, DrawThumbnail(device, surface, kSide, /*head_on=*/true));
  const Rgba inside = picture.at(kSide / 4, 3 * kSide / 4);
  const Rgba outside = picture.at(3 * kSide / 4, kSide / 4);
  const bool is_right = inside.a == 255 && inside.g > 250 && inside.r < 5 && inside.b < 5 && outside.a == 0;
  return is_right ? absl::OkStatus() : absl::InternalError("its test picture came out wrong");
}

}  // namespace kiln
