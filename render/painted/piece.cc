#include "render/painted/piece.h"

#include <cmath>

namespace kiln::painted {

void Piece::AddFace(const Face& face) {
  const auto first = static_cast<uint32_t>(positions.size());
  const auto count = static_cast<uint32_t>(face.size());
  positions.insert(positions.end(), face.begin(), face.end());
  for (uint32_t i = 0; i < count; ++i) {
    edges.insert(edges.end(), {first + i, first + (i + 1) % count});
    if (i >= 2) triangles.insert(triangles.end(), {first, first + i - 1, first + i});
  }
}

void Piece::AddQuad(const Face& corners, float left, float right) {
  AddFace(corners);
  uvs.insert(uvs.end(), {{left, 1}, {right, 1}, {right, 0}, {left, 0}});
}

std::shared_ptr<const Image> PictureOfColor(Rgba color) { return std::make_shared<Image>(1, 1, color); }

bool IsPainted(const Piece& piece, glm::vec2 uv) {
  if (piece.wrap == Wrap::kMirror) uv.x = std::abs(std::remainder(uv.x, 2.0F));
  const Image& picture = *piece.picture;
  const auto texel = [](float share, int count) {
    return static_cast<int>(
        std::clamp(share * static_cast<float>(count), 0.0F, static_cast<float>(count - 1)));
  };
  return picture.at(texel(uv.x, picture.width), texel(uv.y, picture.height)).a >= kLeastKeptAlpha;
}

}  // namespace kiln::painted
