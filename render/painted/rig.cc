#include "render/painted/rig.h"

#include <glm/trigonometric.hpp>

#include <cmath>

namespace kiln::painted {
namespace {

constexpr double kNearPlane = 0.5;
// A full reveal stands this much further back, to take in more.
constexpr double kRevealDistance = 1.3;

}  // namespace

glm::dvec2 Measure(const glm::dvec3& point, double pitch) {
  return {point.x, point.y * std::cos(glm::radians(pitch)) - point.z * std::sin(glm::radians(pitch))};
}

double NearnessOf(const glm::dvec3& point, double pitch) {
  return point.y * std::sin(glm::radians(pitch)) + point.z * std::cos(glm::radians(pitch));
}

double LiftFor(double nearer, double pitch) { return nearer * std::tan(glm::radians(pitch)); }

Camera CameraOf(const Rig& rig, const Shot& shot, double aspect, double reveal) {
  const double turn = glm::radians(rig.reveal_turn * reveal);
  const double pitch = glm::radians(shot.pitch);
  const glm::dvec3 back(std::sin(turn) * std::cos(pitch), std::sin(pitch), std::cos(turn) * std::cos(pitch));
  return Camera::Perspective(shot.look + back * shot.distance * std::lerp(1, kRevealDistance, reveal),
                             {std::cos(turn), 0, -std::sin(turn)}, back,
                             glm::dvec2(aspect, 1) * std::tan(glm::radians(rig.lens / 2)), kNearPlane);
}

}  // namespace kiln::painted
