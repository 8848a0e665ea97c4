#pragma once

#include <span>

#include "render/geometry/material.h"
#include "render/painted/solids.h"

namespace kiln::painted {

// Triangles that show one picture, unlit and from both sides.
struct Piece {
  // Its corners' texture coordinates are left for the caller to add.
  void AddFace(const Face& face);
  // From its bottom left, anticlockwise. It shows the picture from `left` to `right`.
  void AddQuad(const Face& corners, float left = 0, float right = 1);

  std::string name;
  std::shared_ptr<const Image> picture;
  // Across the picture. Down it, only kRepeat differs from clamping.
  Wrap wrap = Wrap::kClamp;
  std::vector<glm::vec3> positions;
  // From the picture's top left.
  std::vector<glm::vec2> uvs;
  std::vector<uint32_t> triangles;
  // The faces' outlines, as pairs.
  std::vector<uint32_t> edges;
};

std::shared_ptr<const Image> PictureOfColor(Rgba color);

// Whether the nearest texel passes the alpha test.
bool IsPainted(const Piece& piece, glm::vec2 uv);

}  // namespace kiln::painted
