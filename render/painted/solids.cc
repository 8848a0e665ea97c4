#include "render/painted/solids.h"

#include <glm/trigonometric.hpp>

#include <cmath>
#include <numbers>

namespace kiln::painted {
namespace {

// A multiple of four, so that a round solid is exactly as wide and deep as its size.
constexpr int kRoundSides = 24;

// Returns two polygons, and the sides that join their corners.
std::vector<Face> Prism(const Face& first, const Face& second) {
  std::vector<Face> faces = {first, Face(second.rbegin(), second.rend())};
  for (size_t i = 0; i < first.size(); ++i) {
    const size_t next = (i + 1) % first.size();
    faces.push_back({first[next], first[i], second[i], second[next]});
  }
  return faces;
}

Face Circle(double radius, double y) {
  Face corners;
  for (int i = 0; i < kRoundSides; ++i) {
    const double angle = 2 * std::numbers::pi * i / kRoundSides;
    corners.emplace_back(radius * std::cos(angle), y, radius * std::sin(angle));
  }
  return corners;
}

std::vector<Face> Cone() {
  const Face base = Circle(0.5, 0);
  std::vector<Face> faces = {base};
  for (size_t i = 0; i < base.size(); ++i) faces.push_back({base[(i + 1) % base.size()], base[i], {0, 1, 0}});
  return faces;
}

Face Square(double z) { return {{-0.5, 0, z}, {0.5, 0, z}, {0.5, 1, z}, {-0.5, 1, z}}; }
Face GableEnd(double x) { return {{x, 0, -0.5}, {x, 0, 0.5}, {x, 1, 0}}; }

std::vector<Face> UnitFaces(const Solid& solid) {
  if (solid.shape == Shape::kBox) return Prism(Square(0.5), Square(-0.5));
  if (solid.shape == Shape::kGable) return Prism(GableEnd(-0.5), GableEnd(0.5));
  if (solid.shape == Shape::kCylinder) return Prism(Circle(0.5, 0), Circle(0.5 * solid.taper, 1));
  return solid.shape == Shape::kCone ? Cone() : std::vector<Face>(1, Square(0));
}

// Rotates a point in the plane of two of its coordinates, from the first axis towards the second.
void Turn(double& from, double& to, double degrees) {
  const double cos = std::cos(glm::radians(degrees));
  const double sin = std::sin(glm::radians(degrees));
  std::tie(from, to) = std::pair(from * cos - to * sin, from * sin + to * cos);
}

}  // namespace

std::vector<Face> FacesOf(const Solid& solid) {
  std::vector<Face> faces = UnitFaces(solid);
  for (Face& face : faces) {
    for (glm::dvec3& corner : face) corner = solid.at + Turned(corner * solid.size, solid.turn);
  }
  return faces;
}

glm::dvec3 Turned(const glm::dvec3& point, const glm::dvec3& degrees) {
  glm::dvec3 turned = point;
  Turn(turned.x, turned.y, degrees.z);
  Turn(turned.y, turned.z, degrees.x);
  Turn(turned.z, turned.x, degrees.y);
  return turned;
}

}  // namespace kiln::painted
