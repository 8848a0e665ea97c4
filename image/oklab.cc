#include "image/oklab.h"

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <cmath>

#include "image/color.h"

namespace kiln {
namespace {

// These are written by rows, so they multiply a vector on their left.
constexpr glm::mat3 kLinearToCones(0.41222147F, 0.53633254F, 0.05144599F,  //
                                   0.21190350F, 0.68069955F, 0.10739696F,  //
                                   0.08830246F, 0.28171884F, 0.62997870F);
constexpr glm::mat3 kRootsToOklab(0.21045426F, 0.79361779F, -0.00407205F,  //
                                  1.97799850F, -2.42859221F, 0.45059371F,  //
                                  0.02590404F, 0.78277177F, -0.80867577F);

}  // namespace

glm::vec3 ToOklab(Rgba color) {
  const glm::vec3 cones = DecodeSrgb(color) * kLinearToCones;
  return glm::vec3(std::cbrt(cones.x), std::cbrt(cones.y), std::cbrt(cones.z)) * kRootsToOklab;
}

Rgba FromOklab(glm::vec3 lab) {
  constexpr float kSlack = 0.002F;
  constexpr float kChromaKept = 0.96F;
  lab.x = std::clamp(lab.x, 0.0F, 1.0F);
  for (;; lab *= glm::vec3(1, kChromaKept, kChromaKept)) {
    const glm::vec3 roots = lab * glm::inverse(kRootsToOklab);
    const glm::vec3 linear = roots * roots * roots * glm::inverse(kLinearToCones);
    if (glm::clamp(linear, -kSlack, 1 + kSlack) == linear) return EncodeSrgb(linear);
  }
}

}  // namespace kiln
