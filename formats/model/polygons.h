// A mesh as FBX and OBJ store it: faces of any size, whose corners share points but not attributes.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace kiln {

struct Face {
  uint32_t first_corner = 0;
  uint32_t corner_count = 0;
  // An index into the list of materials that goes with the mesh.
  int material = 0;
  // Where normals are missing, faces of one group are shaded as one smooth surface. 0 is flat.
  uint32_t smoothing_group = 0;
};

struct UvSet {
  std::string name;
  // The coordinate v runs up.
  std::vector<glm::vec2> uvs;
};

// In a PolygonMesh, every index is in range, and every face has at least three corners.
struct PolygonMesh {
  std::vector<glm::vec3> points;
  std::vector<Face> faces;
  // The index of each corner's point. The arrays after this also have one element per corner, or are empty.
  std::vector<uint32_t> corners;
  // A normal that is missing is zero.
  std::vector<glm::vec3> normals;
  // Colours are in linear light.
  std::vector<glm::vec3> colors;
  std::vector<UvSet> uv_sets;
};

// The triangles of one material. Corners that are alike in every way share a vertex.
struct Submesh {
  int material = 0;
  std::vector<uint32_t> indices;
  // For each vertex, a corner that has its attributes.
  std::vector<uint32_t> corners;
};

// Gives a normal to each corner that has none but is in a smoothing group.
void SmoothNormals(PolygonMesh& mesh);

std::vector<Submesh> SplitByMaterial(const PolygonMesh& mesh);

}  // namespace kiln
