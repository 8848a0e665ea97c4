// What every film of a landscape shares. The land is drawn in its own widths, about the origin, with x east,
// y north and z up from the sea.
#pragma once

#include "render/core/camera.h"
#include "render/core/mesh.h"
#include "render/core/movie.h"
#include "render/landscape/land.h"

namespace kiln {

// How far the sea about an island reaches.
inline constexpr float kOpenSea = 30;

// Each corner is a position, and the height of the ground there.
struct LandTriangles {
  void AddQuad(const std::array<glm::vec4, 4>& quad);
  // Adds a square of sea that reaches this far from the middle.
  void AddSea(float reach) {
    AddQuad({{{-reach, reach, 0, 0}, {reach, reach, 0, 0}, {-reach, -reach, 0, 0}, {reach, -reach, 0, 0}}});
  }
  DrawableMesh Upload() const;

  std::vector<glm::vec4> corners;
  std::vector<uint32_t> indices;
};

glm::vec4 CornerAt(const Grid<float>& heights, glm::ivec2 at);

// Calls `visit` with each pair of neighbours along the border.
template <typename Visit>
void AlongBorder(int side, const Visit& visit) {
  for (const int end : {0, side - 1}) {
    for (int i = 0; i + 1 < side; ++i) {
      visit(glm::ivec2(i, end), glm::ivec2(i + 1, end));
      visit(glm::ivec2(end, i), glm::ivec2(end, i + 1));
    }
  }
}

bool IsIsland(const Grid<float>& heights);

// Holds the lit land, and draws meshes of it.
class LandStage {
 public:
  // A mesh, and the features of shaders/land.frag to draw it with.
  using Part = std::pair<const DrawableMesh*, std::vector<std::string>>;

  LandStage(gl::Device& device, const Land& land, const Screen& screen, double hour, double width_m);

  const gl::Texture& Draw(const Camera& camera, std::span<const Part> parts, bool has_open_sea);

 private:
  gl::Device& device_;
  Screen screen_;
  Sky sky_;
  float width_m_;
  gl::Texture samples_ = gl::Texture::Multisampled("land samples", gl::Format::kRgba16Float, screen_.size);
  gl::Texture depths_ = gl::Texture::Multisampled("land depths", gl::Format::kDepth, screen_.size);
  gl::Texture picture_{"land", gl::Format::kRgba16Float, screen_.size};
  gl::Texture cover_;
  glm::vec3 haze_{0};
  glm::vec3 open_sea_{0};
};

}  // namespace kiln
