#include "render/landscape/orbit.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <numbers>

#include "render/landscape/land_stage.h"

namespace kiln {
namespace {

// The block's thickness below the lowest ground.
constexpr float kBase = 0.025F;

// Builds the land's surface. One square of sea, reaching `sea` from the middle, replaces all submerged cells.
LandTriangles TopOf(const Grid<float>& heights, float sea) {
  LandTriangles top;
  const int side = heights.width;
  for (int i = 0; i < side * side; ++i) top.corners.push_back(CornerAt(heights, {i % side, i / side}));
  for (int y = 0; y + 1 < side; ++y) {
    for (int x = 0; x + 1 < side; ++x) {
      if (std::max({heights.at(x, y), heights.at(x + 1, y), heights.at(x, y + 1), heights.at(x + 1, y + 1)}) <
          0)
        continue;
      for (const int offset : {0, 1, side, side, 1, side + 1}) top.indices.push_back(y * side + x + offset);
    }
  }
  if (std::ranges::min(heights.cells) < 0) top.AddSea(sea);
  return top;
}

LandTriangles SidesOf(const Grid<float>& heights, float bottom) {
  LandTriangles sides;
  AlongBorder(heights.width, [&](glm::ivec2 from, glm::ivec2 to) {
    const glm::vec4 a = CornerAt(heights, from);
    const glm::vec4 b = CornerAt(heights, to);
    sides.AddQuad({{a, b, {a.x, a.y, bottom, a.w}, {b.x, b.y, bottom, b.w}}});
  });
  return sides;
}

// Circles at the least distance from which some points stay in the picture all the way round.
class OrbitPath {
 public:
  OrbitPath(std::span<const glm::vec4> points, glm::ivec2 size) : aspect_(1.0F * size.x / size.y) {
    const auto [low, high] = std::ranges::minmax(points, {}, [](const glm::vec4& point) { return point.z; });
    float radius = 0;
    for (const glm::vec4& point : points) radius = std::max(radius, glm::length(glm::vec2(point)));
    // Perspective makes the near half look larger, so it aims low.
    target_ = {0, 0, glm::mix(low.z, high.z, 0.3F) - 0.16F * radius};
    const float up = std::tan(kFieldOfView / 2) * 0.96F;
    for (const glm::vec4& point : points) {
      const float out = glm::length(glm::vec2(point));
      const float rise = point.z - target_.z;
      for (const float towards : {-out, out}) {
        const float nearer = towards * std::cos(kPitch) + rise * std::sin(kPitch);
        distance_ =
            std::max(distance_, nearer + std::abs(rise * std::cos(kPitch) - towards * std::sin(kPitch)) / up);
      }
      distance_ = std::max(distance_,
                           rise * std::sin(kPitch) + out * std::hypot(1 / (up * aspect_), std::cos(kPitch)));
    }
  }

  Camera CameraAt(double laps) const {
    const double angle = 2 * std::numbers::pi * (laps - 0.125);
    const glm::dvec3 back(std::cos(angle) * std::cos(kPitch), std::sin(angle) * std::cos(kPitch),
                          std::sin(kPitch));
    return Camera::Perspective(target_ + distance_ * glm::vec3(back), {-std::sin(angle), std::cos(angle), 0},
                               back, glm::vec2(aspect_, 1) * std::tan(kFieldOfView / 2), 0.02 * distance_);
  }

 private:
  static constexpr float kFieldOfView = glm::radians(32.0F);
  static constexpr float kPitch = glm::radians(27.0F);

  float aspect_;
  glm::vec3 target_{0};
  float distance_ = 0.3F;
};

class OrbitMovie : public Movie {
 public:
  OrbitMovie(gl::Device& device, const Land& land, const Screen& screen, Orbit orbit)
      : screen_(screen), orbit_(std::move(orbit)), stage_(device, land, screen, orbit_.hour, /*width_m=*/0) {
    // The picture carries the detail, so a triangle may span a few texels.
    BuildMeshes(Shrunk(land.heights, std::clamp(screen.size.x * 2 / 5, 64, 1024)));
  }

  const gl::Texture& Draw(int frame) override {
    std::vector<LandStage::Part> parts = {{&*top_, {}}};
    if (sides_) parts.push_back({&*sides_, {"SIDES"}});
    return stage_.Draw(path_->CameraAt(frame / screen_.fps / orbit_.seconds), parts, !sides_);
  }

  std::vector<Caption> captions() const override { return {{orbit_.caption, screen_.area()}}; }

 private:
  void BuildMeshes(const Grid<float>& heights) {
    const bool is_island = !screen_.transparent && IsIsland(heights);
    const LandTriangles top = TopOf(heights, is_island ? kOpenSea : 0.5F);
    top_ = top.Upload();
    std::vector<glm::vec4> in_view = {{0, 0, top.corners.front().z, 0}};
    std::ranges::copy_if(top.corners, std::back_inserter(in_view),
                         [](const glm::vec4& corner) { return corner.w > 0; });
    if (!is_island) {
      const LandTriangles sides = SidesOf(heights, std::ranges::min(heights.cells) - kBase);
      sides_ = sides.Upload();
      in_view.insert(in_view.end(), sides.corners.begin(), sides.corners.end());
    }
    path_.emplace(in_view, screen_.size);
  }

  Screen screen_;
  Orbit orbit_;
  LandStage stage_;
  std::optional<DrawableMesh> top_;
  std::optional<DrawableMesh> sides_;
  std::optional<OrbitPath> path_;
};

}  // namespace

std::unique_ptr<Movie> NewOrbitMovie(gl::Device& device, const Land& land, const Screen& screen,
                                     const Orbit& orbit) {
  return std::make_unique<OrbitMovie>(device, land, screen, orbit);
}

}  // namespace kiln
