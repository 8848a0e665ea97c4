#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <optional>
#include <vector>

#include "formats/model/budget.h"
#include "formats/model/polygons.h"

namespace kiln::obj {

// Indices from 0 into the lists below.
struct Corner {
  static constexpr uint32_t kAbsent = UINT32_MAX;

  uint32_t point = kAbsent;
  uint32_t uv = kAbsent;
  uint32_t normal = kAbsent;
};

// An OBJ file's numbers. Every index is in range, and every corner has a point.
struct Geometry {
  std::vector<glm::vec3> points;
  // Each point's colour in linear light. This is empty if the file has no colours.
  std::vector<glm::vec3> colors;
  std::vector<glm::vec2> uvs;
  std::vector<glm::vec3> normals;
  std::vector<Corner> corners;
  // A face for each `f`, even with too few corners to draw. They have no materials yet.
  std::vector<Face> faces;
};

// Reports an error and returns nothing if the file is damaged or too large.
std::optional<Geometry> ReadGeometry(std::string_view bytes, const std::string& path, ModelBudget& budget,
                                     Problems& problems);

}  // namespace kiln::obj
