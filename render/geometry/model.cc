#include "render/geometry/model.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace kiln {

glm::dmat4 Trs::Matrix() const {
  return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(Turn()), scale);
}

Trs Trs::Of(const glm::dmat4& matrix) {
  glm::dmat3 axes(matrix);
  Trs trs{.translation = matrix[3]};
  const double mirror = glm::determinant(axes) < 0 ? -1 : 1;
  for (int i = 0; i < 3; ++i) {
    trs.scale[i] = mirror * glm::length(axes[i]);
    if (trs.scale[i] == 0) return trs;
    axes[i] /= trs.scale[i];
  }
  const glm::dquat turn = glm::quat_cast(axes);
  trs.rotation = {turn.x, turn.y, turn.z, turn.w};
  return trs;
}

}  // namespace kiln
