#include "render/painted/rig.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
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

View::View(const Rig& rig, const Shot& shot, double aspect, double reveal) {
  const double turn = glm::radians(rig.reveal_turn * reveal);
  const double pitch = glm::radians(shot.pitch);
  right = {std::cos(turn), 0, -std::sin(turn)};
  back = {std::sin(turn) * std::cos(pitch), std::sin(pitch), std::cos(turn) * std::cos(pitch)};
  up = glm::cross(back, right);
  eye = shot.look + back * shot.distance * std::lerp(1, kRevealDistance, reveal);
  spread = glm::dvec2(aspect, 1) * std::tan(glm::radians(rig.lens / 2));
}

glm::dmat4 View::ToClip() const {
  const auto row = [&](const glm::dvec3& axis) { return glm::dvec4(axis, -glm::dot(axis, eye)); };
  return glm::transpose(
      glm::dmat4(row(right / spread.x), row(-up / spread.y), {0, 0, 0, kNearPlane}, row(-back)));
}

glm::dvec3 View::RayAt(const glm::dvec2& place) const {
  return right * place.x * spread.x - up * place.y * spread.y - back;
}

}  // namespace kiln::painted
