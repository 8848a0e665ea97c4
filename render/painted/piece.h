#pragma once

#include "render/geometry/material.h"
#include "render/painted/solids.h"

namespace kiln::painted {

// Triangles that show one picture, unlit and from both sides.
struct Piece {
  // Adds a convex face. The caller must add its corners' texture coordinates.
  void AddFace(const Face& face);
  // Adds a quad, anticlockwise from its bottom left, that shows the picture from `left` to `right`.
  void AddQuad(const Face& corners, float left = 0, float right = 1);

  std::string name;
  std::shared_ptr<const Image> picture;
  // How the picture wraps from side to side. From top to bottom it is clamped, unless this is kRepeat.
  Wrap wrap = Wrap::kClamp;
  std::vector<glm::vec3> positions;
  // Texture coordinates start at the picture's top left.
  std::vector<glm::vec2> uvs;
  std::vector<uint32_t> triangles;
  // The faces' outlines, as pairs of indices.
  std::vector<uint32_t> edges;
};

std::shared_ptr<const Image> PictureOfColor(Rgba color);

// Returns whether the nearest texel passes the alpha test.
bool IsPainted(const Piece& piece, glm::vec2 uv);

}  // namespace kiln::painted
