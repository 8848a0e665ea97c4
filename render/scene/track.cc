#include "render/scene/track.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kiln {
namespace {

// Returns a curve through the points. No tangent is longer than its span, so uneven spacing makes no loops.
std::vector<glm::dvec3> Smoothed(const std::vector<glm::dvec3>& points, bool closed) {
  constexpr int kPieces = 16;
  const int last = static_cast<int>(points.size()) - 1;
  const auto tangent = [&](int i, double span) {
    const glm::dvec3 before = points[i > 0 ? i - 1 : closed ? last - 1 : 0];
    const glm::dvec3 after = points[i < last ? i + 1 : closed ? 1 : last];
    return (after - before) * (span / (glm::distance(before, points[i]) + glm::distance(points[i], after)));
  };
  std::vector<glm::dvec3> curve;
  for (int i = 0; i < last; ++i) {
    const double span = glm::distance(points[i], points[i + 1]);
    const glm::dvec3 leave = points[i] + tangent(i, span) / 3.0;
    const glm::dvec3 arrive = points[i + 1] - tangent(i + 1, span) / 3.0;
    for (int piece = 0; piece < kPieces; ++piece) {
      const double t = 1.0 * piece / kPieces;
      const double s = 1 - t;
      curve.push_back(s * s * s * points[i] + 3 * s * t * (s * leave + t * arrive) +
                      t * t * t * points[i + 1]);
    }
  }
  curve.push_back(points.back());
  return curve;
}

}  // namespace

Track::Track(const Route& route, bool eased) : route_(&route), eased_(eased), points_(route.points) {
  const bool closed = route.repeat == Route::kLoop;
  if (closed) points_.push_back(points_.front());
  const auto coincide = [](const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b) < 1e-6; };
  points_.erase(std::unique(points_.begin(), points_.end(), coincide), points_.end());
  if (route.smooth && points_.size() > (closed ? 3 : 2)) points_ = Smoothed(points_, closed);
  distances_.push_back(0);
  for (size_t i = 1; i < points_.size(); ++i) {
    distances_.push_back(distances_.back() + glm::distance(points_[i - 1], points_[i]));
  }
}

Track::Spot Track::At(double seconds) const {
  if (!moves()) return {points_.front()};
  const double trips = (seconds + route_->start_seconds) / route_->seconds;
  double share = route_->repeat == Route::kOnce ? std::clamp(trips, 0.0, 1.0) : trips - std::floor(trips);
  const bool returning = route_->repeat == Route::kBounce && std::fmod(std::floor(trips), 2) != 0;
  if (returning) share = 1 - share;
  if (eased_ && route_->repeat != Route::kLoop) share = glm::smoothstep(0.0, 1.0, share);
  const double sense = returning ? -1 : 1;
  if (route_->circle > 0) {
    // A circle starts in the south and runs clockwise.
    const double angle = 2 * std::numbers::pi * share;
    const glm::dvec3 out(-std::sin(angle), std::cos(angle), 0);
    return {points_.front() + route_->circle * out, BearingOf(glm::dvec3(-out.y, out.x, 0) * sense)};
  }
  const double distance = share * distances_.back();
  const size_t next =
      std::upper_bound(distances_.begin() + 1, distances_.end() - 1, distance) - distances_.begin();
  const glm::dvec3 piece = points_[next] - points_[next - 1];
  return {points_[next - 1] + piece * ((distance - distances_[next - 1]) / glm::length(piece)),
          BearingOf(piece * sense)};
}

std::pair<double, double> Track::Heights() const {
  const auto [low, high] = std::ranges::minmax(points_, {}, [](const glm::dvec3& point) { return point.z; });
  return {low.z, high.z};
}

}  // namespace kiln
