#include "render/geometry/surface.h"

#include <cmath>

namespace kiln {
namespace {

template <typename T>
void Extend(std::vector<T>& values, const std::vector<T>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

}  // namespace

void Part::Append(const Part& other) {
  const auto first = static_cast<uint32_t>(positions.size());
  for (const uint32_t index : other.indices) indices.push_back(first + index);
  Extend(positions, other.positions);
  Extend(normals, other.normals);
  Extend(tangents, other.tangents);
  Extend(owners, other.owners);
  for (int map = 0; map < kMapCount; ++map) Extend(uvs[map], other.uvs[map]);
  if (colors.empty() && other.colors.empty()) return;
  // Whichever side has no colours is white.
  colors.resize(first, glm::vec4(1));
  Extend(colors, other.colors);
  colors.resize(positions.size(), glm::vec4(1));
}

size_t Surface::TriangleCount() const {
  size_t count = 0;
  for (const Part& part : parts) count += part.indices.size() / 3;
  return count;
}

Box Surface::Bounds(const glm::dmat4& transform) const {
  Box box;
  for (const Part& part : parts) {
    for (const glm::vec3& position : part.positions) box.Include(transform * glm::dvec4(position, 1));
  }
  return box;
}

bool Surface::IsFinite() const {
  for (const Part& part : parts) {
    for (const glm::vec3& position : part.positions) {
      if (!std::isfinite(position.x + position.y + position.z)) return false;
    }
  }
  return true;
}

}  // namespace kiln
