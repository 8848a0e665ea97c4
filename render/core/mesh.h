// The one drawable mesh. shaders/mesh.glsl declares its attributes.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "render/geometry/surface.h"
#include "render/gl/pass.h"

namespace kiln {

// Views of the arrays from which a mesh is made. Each attribute has a value for every position, or is empty.
struct MeshData {
  std::span<const uint32_t> indices;
  const std::vector<glm::vec3>& positions;
  gl::Attribute normals;
  gl::Attribute tangents;
  gl::Attribute colors;
  std::array<gl::Attribute, kMapCount> uvs;
  // The shader gives these their meaning.
  std::array<gl::Attribute, 5> custom;
};

// Vertices on the device, and the textures that they show.
class DrawableMesh {
 public:
  DrawableMesh(std::string_view label, const MeshData& data);

  // Binds a texture, which must outlive the mesh, to `unit` whenever the mesh is drawn.
  void AddTexture(int unit, const gl::Texture& texture, const gl::Filtering& filtering) {
    textures_.push_back({unit, &texture, filtering});
  }
  // Does the same with one of a material's maps, if it has that map. The slot is the unit.
  void AddMap(gl::Resources& resources, const Material& material, int slot);

  void Draw(const gl::Pass& pass) const { DrawIndices(pass, 0, vertices_.index_count()); }
  void Draw(const gl::Pass& pass, int first_triangle, int triangles) const {
    DrawIndices(pass, 3 * first_triangle, 3 * triangles);
  }
  void DrawIndices(const gl::Pass& pass, int first, int count) const;

  bool empty() const { return vertices_.index_count() == 0; }
  const Box& bounds() const { return bounds_; }

 private:
  struct Binding {
    int unit;
    const gl::Texture* texture;
    gl::Filtering filtering;
  };

  gl::VertexArray vertices_;
  std::vector<Binding> textures_;
  Box bounds_;
};

}  // namespace kiln
