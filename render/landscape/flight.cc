#include "render/landscape/flight.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <bit>

#include "render/landscape/land_stage.h"

namespace kiln {
namespace {

constexpr double kFlightFieldOfView = glm::radians(42.0);
constexpr double kTurnPerSecond = glm::radians(5.0);
// A moving camera looks this share of its path ahead.
constexpr double kLookAhead = 0.2;
constexpr int kChunkQuads = 16;
// A quad of the land is about this many pixels wide, or less.
constexpr double kQuadPixels = 7;

// Builds the land that a camera sees from square chunks, which are finer the nearer they are.
class ChunkMesher {
 public:
  ChunkMesher(const Grid<float>& heights, const Camera& camera, int pixels_high)
      : heights_(heights), camera_(camera), quad_angle_(kQuadPixels * 2 * camera.half_size.y / pixels_high) {}

  LandTriangles Build() && {
    Add({0, 0}, static_cast<int>(std::bit_ceil(static_cast<unsigned>(heights_.width / kChunkQuads + 1))));
    return std::move(triangles_);
  }

 private:
  glm::vec4 Corner(glm::ivec2 at) const { return CornerAt(heights_, glm::min(at, heights_.width - 1)); }

  void Add(glm::ivec2 first, int stride) {
    if (std::max(first.x, first.y) >= heights_.width - 1) return;
    const double quad = stride / (heights_.width - 1.0);
    const glm::dvec3 away = glm::dvec3(Corner(first + stride * kChunkQuads / 2)) - camera_.eye;
    // This leaves room for the chunk's own relief.
    const double radius = 1.5 * kChunkQuads * quad;
    const double ahead = -glm::dot(away, camera_.back);
    if (std::abs(glm::dot(away, camera_.right)) - 2 * radius > (ahead + radius) * camera_.half_size.x) return;
    if (stride == 1 || quad < quad_angle_ * (glm::length(away) - radius / 2))
      return AddChunk(first, stride, quad);
    for (int i = 0; i < 4; ++i) Add(first + glm::ivec2(i % 2, i / 2) * stride * kChunkQuads / 2, stride / 2);
  }

  // An outer ring of vertices hangs down as a skirt, which hides the cracks between chunks of two sizes.
  void AddChunk(glm::ivec2 first, int stride, double quad) {
    constexpr int kSide = kChunkQuads + 3;
    const auto base = static_cast<uint32_t>(triangles_.corners.size());
    for (int i = 0; i < kSide * kSide; ++i) {
      const glm::ivec2 at = glm::ivec2(i % kSide, i / kSide) - 1;
      const glm::ivec2 inside = glm::clamp(at, 0, kChunkQuads);
      triangles_.corners.push_back(Corner(first + inside * stride));
      if (inside != at) triangles_.corners.back().z -= static_cast<float>(3 * quad);
      if (std::max(at.x, at.y) > kChunkQuads) continue;
      for (const int offset : {0, 1, kSide, kSide, 1, kSide + 1})
        triangles_.indices.push_back(base + i + offset);
    }
  }

  const Grid<float>& heights_;
  const Camera& camera_;
  double quad_angle_;
  LandTriangles triangles_;
};

// Returns a box about the map, beyond the open sea.
LandTriangles SkyBox() {
  LandTriangles box;
  for (int face = 0; face < 6; ++face) {
    std::array<glm::vec4, 4> quad{};
    for (int i = 0; i < 4; ++i) {
      for (int axis = 0; axis < 3; ++axis)
        quad[i][(face + axis) % 3] = (std::array{face / 3, i % 2, i / 2}[axis] * 2 - 1) * 1.1F * kOpenSea;
    }
    box.AddQuad(quad);
  }
  return box;
}

class FlightMovie : public Movie {
 public:
  FlightMovie(gl::Device& device, Land land, const Screen& screen, FlightPath flight)
      : screen_(screen),
        flight_(std::move(flight)),
        stage_(device, land, screen, flight_.hour, flight_.width_m),
        heights_(std::move(land.heights)),
        is_island_(IsIsland(heights_)) {}

  const gl::Texture& Draw(int frame) override {
    const Camera camera = CameraAt(frame / screen_.fps);
    LandTriangles triangles = ChunkMesher(heights_, camera, screen_.size.y).Build();
    if (is_island_) AddSeaAround(triangles);
    const DrawableMesh land = triangles.Upload();
    std::vector<LandStage::Part> parts = {{&land, {"NEAR"}}};
    if (!screen_.transparent) parts.push_back({&sky_, {"SKY"}});
    return stage_.Draw(camera, parts, is_island_);
  }

  std::vector<Caption> captions() const override { return {{flight_.caption, screen_.area()}}; }

 private:
  // The chunks have the map's own sea.
  static void AddSeaAround(LandTriangles& triangles) {
    glm::vec2 corner(0.5F, 0.5F);
    for (int side = 0; side < 4; ++side) {
      const glm::vec2 next(-corner.y, corner.x);
      triangles.AddQuad(
          {{{corner, 0, 0}, {next, 0, 0}, {2 * kOpenSea * corner, 0, 0}, {2 * kOpenSea * next, 0, 0}}});
      corner = next;
    }
  }

  // The ground is that of the finest chunks' triangles.
  glm::dvec3 PositionOf(const glm::dvec3& point) const {
    const glm::dvec2 cell = glm::clamp(glm::dvec2(point), 0.0, 1.0) * (heights_.width - 1.0);
    const glm::ivec2 first = glm::min(glm::ivec2(cell), heights_.width - 2);
    const glm::dvec2 within = cell - glm::dvec2(first);
    const auto at = [&](int x, int y) { return std::max<double>(heights_.at(first.x + x, first.y + y), 0); };
    const double ground =
        within.x + within.y < 1
            ? at(0, 0) + (at(1, 0) - at(0, 0)) * within.x + (at(0, 1) - at(0, 0)) * within.y
            : at(1, 1) + (at(0, 1) - at(1, 1)) * (1 - within.x) + (at(1, 0) - at(1, 1)) * (1 - within.y);
    return {point.x - 0.5, 0.5 - point.y, ground + point.z / flight_.width_m};
  }

  // Returns the point at a share of the way. Beyond the end, it carries straight on.
  glm::dvec3 PointAt(double share) const {
    const std::vector<glm::dvec3>& eyes = flight_.eyes;
    const auto leg = [&](size_t i) {
      return glm::distance(glm::dvec2(eyes[i]), glm::dvec2(eyes[i + 1])) + 1e-9;
    };
    double left = 0;
    for (size_t i = 0; i + 1 < eyes.size(); ++i) left += share * leg(i);
    for (size_t i = 0; i + 1 < eyes.size(); left -= leg(i++)) {
      if (left <= leg(i) || i + 2 == eyes.size()) return glm::mix(eyes[i], eyes[i + 1], left / leg(i));
    }
    return eyes[0];
  }

  // A camera follows the ground more loosely the higher it is.
  glm::dvec3 EyeAt(double share) const {
    constexpr int kSamples = 8;
    const glm::dvec3 point = PointAt(share);
    glm::dvec3 eye = PositionOf(point);
    const double spread =
        std::min(4 * point.z / flight_.width_m /
                     std::max(glm::distance(glm::dvec2(PointAt(0)), glm::dvec2(PointAt(1))), 0.01),
                 0.2);
    double sum = 0;
    for (int i = -kSamples; i <= kSamples; ++i) sum += PositionOf(PointAt(share + spread * i / kSamples)).z;
    eye.z = std::max(sum / (2 * kSamples + 1), eye.z - 0.6 * point.z / flight_.width_m);
    return eye;
  }

  Camera CameraAt(double seconds) const {
    const bool stands = flight_.eyes.size() == 1;
    const double share = std::min(seconds / flight_.seconds, 1.0);
    const glm::dvec3 eye = EyeAt(share);
    const glm::dvec3 target = flight_.target ? PositionOf(*flight_.target)
                              : stands ? glm::dvec3(0, 0, std::max(PositionOf({0.5, 0.5, 0}).z, 0.5 * eye.z))
                                       : EyeAt(share + kLookAhead);
    const glm::dvec3 ahead = target - eye;
    const double yaw = std::atan2(ahead.x, ahead.y) + (stands ? kTurnPerSecond * seconds : 0);
    const double pitch = std::atan2(ahead.z, glm::length(glm::dvec2(ahead)));
    const glm::dvec3 back =
        -glm::dvec3(std::sin(yaw) * std::cos(pitch), std::cos(yaw) * std::cos(pitch), std::sin(pitch));
    const double half_height = std::tan(kFlightFieldOfView / 2);
    return Camera::Perspective(eye, {std::cos(yaw), -std::sin(yaw), 0}, back,
                               {half_height * screen_.size.x / screen_.size.y, half_height},
                               0.1 * PointAt(share).z / flight_.width_m);
  }

  Screen screen_;
  FlightPath flight_;
  LandStage stage_;
  Grid<float> heights_;
  bool is_island_;
  DrawableMesh sky_ = SkyBox().Upload();
};

}  // namespace

std::unique_ptr<Movie> NewFlightMovie(gl::Device& device, Land land, const Screen& screen,
                                      const FlightPath& flight) {
  return std::make_unique<FlightMovie>(device, std::move(land), screen, flight);
}

}  // namespace kiln
