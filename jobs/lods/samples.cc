#include "jobs/lods/samples.h"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/parallel.h"

namespace kiln::lods {
namespace {

constexpr int kAreaSamples = 12'000;
// Of a mesh with more vertices, only about this many are samples.
constexpr size_t kVertexSamples = 50'000;
constexpr int kEyeDirections = 32;
// Colours look alike if no channel differs by more than this, on a scale that is near sRGB's.
constexpr float kColorTolerance = 0.1F;

std::vector<SurfacePoint> PointsOn(const TriangleMesh& mesh) {
  double area = 0;
  for (uint32_t triangle = 0; triangle < mesh.TriangleCount(); ++triangle)
    area += glm::length(mesh.AreaNormal(triangle));
  const size_t vertex_step = 1 + mesh.vertices.size() / kVertexSamples;
  std::vector<bool> is_taken(mesh.vertices.size());
  std::vector<SurfacePoint> points;
  double owed = 0;
  for (uint32_t triangle = 0; triangle < mesh.TriangleCount(); ++triangle) {
    owed += glm::length(mesh.AreaNormal(triangle)) * kAreaSamples / area;
    for (uint32_t i = 0; owed >= 1; ++i, --owed) points.push_back(SpreadPoint(triangle, i));
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t vertex = mesh.indices[3 * triangle + corner];
      if (is_taken[vertex] || vertex % vertex_step != 0) continue;
      is_taken[vertex] = true;
      // Just inside the triangle, so that it has the triangle's own colour and its neighbours do not hide it.
      points.push_back({triangle, glm::vec3(0.005F)});
      points.back().weights[corner] = 0.99F;
    }
  }
  return points;
}

// Returns the direction that sees a sample most squarely, or zero if none sees it.
glm::vec3 FindEye(const TriangleMesh& mesh, const TriangleTree& tree, const Sample& sample,
                  std::vector<glm::vec3> directions) {
  const auto hides = [&](const SurfacePoint& point) {
    const Material& material = mesh.MaterialOf(point.triangle);
    return point.triangle != sample.point.triangle && !material.alpha_cutoff && !material.culls_back_faces;
  };
  std::ranges::sort(directions, std::greater(),
                    [&](const glm::vec3& d) { return glm::dot(d, sample.facing); });
  for (const glm::vec3& direction : directions) {
    if (!tree.Blocks(sample.position, direction, INFINITY, hides)) return direction;
  }
  return glm::vec3(0);
}

bool ColorsMatch(const glm::vec3& a, const glm::vec3& b) {
  const glm::vec3 difference = glm::abs(glm::sqrt(glm::abs(a)) - glm::sqrt(glm::abs(b)));
  return std::max({difference.r, difference.g, difference.b}) <= kColorTolerance;
}

// Returns about how much a member of the vertices changes for each metre along a triangle.
template <typename Value>
float SteepestChange(const TriangleMesh& mesh, uint32_t triangle, Value Vertex::*member) {
  float steepest = 0;
  for (int from = 0, to = 2; from < 3; to = from++) {
    const Vertex& a = mesh.Corner(triangle, from);
    const Vertex& b = mesh.Corner(triangle, to);
    steepest =
        std::max(steepest, glm::distance(a.*member, b.*member) / glm::distance(a.position, b.position));
  }
  return steepest;
}

}  // namespace

// This is a Fibonacci lattice.
std::vector<glm::vec3> SpreadDirections(int count) {
  std::vector<glm::vec3> directions;
  for (int i = 0; i < count; ++i) {
    const double height = 1 - (2.0 * i + 1) / count;
    const double radius = std::sqrt(1 - height * height);
    const double angle = 2 * std::numbers::pi * std::numbers::phi * (i + 0.5);
    directions.emplace_back(radius * std::cos(angle), height, radius * std::sin(angle));
  }
  return directions;
}

std::vector<Sample> TakeSamples(const TriangleMesh& mesh, const TriangleTree& tree) {
  const std::vector<SurfacePoint> points = PointsOn(mesh);
  const std::vector<glm::vec3> directions = SpreadDirections(kEyeDirections);
  std::vector<Sample> samples(points.size());
  ParallelFor(static_cast<int>(points.size()), [&](int i) {
    samples[i] = {points[i], mesh.At(points[i], &Vertex::position),
                  glm::normalize(mesh.AreaNormal(points[i].triangle))};
    samples[i].to_eye = FindEye(mesh, tree, samples[i], directions);
  });
  std::erase_if(samples, [](const Sample& sample) { return sample.to_eye == glm::vec3(0); });
  return samples;
}

bool LooksAlike(const TriangleMesh& original, const SurfacePoint& wanted, const TriangleMesh& level,
                const SurfacePoint& found, float tolerance) {
  if (ColorsMatch(original.ColorAt(wanted), level.ColorAt(found))) return true;
  const auto is_near = [&](auto member) {
    return glm::distance(original.At(wanted, member), level.At(found, member)) <=
           tolerance * SteepestChange(original, wanted.triangle, member) + 1e-4F;
  };
  return original.Corner(wanted.triangle, 0).material == level.Corner(found.triangle, 0).material &&
         is_near(&Vertex::uv) && is_near(&Vertex::color);
}

}  // namespace kiln::lods
