// The land is drawn in its own widths, about the origin, with x east, y north and z up from the sea.
#include "render/landscape/orbit.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <numbers>

#include "image/color.h"
#include "render/core/camera.h"
#include "render/core/mesh.h"
#include "shaders/uniforms.h"

namespace kiln {
namespace {

// The block's thickness below the lowest ground.
constexpr float kBase = 0.025F;
// How far the sea about an island reaches.
constexpr float kOpenSea = 30;

constexpr gl::Filtering kCoverFiltering{
    {Wrap::kClamp, Wrap::kClamp}, /*trilinear=*/true, /*level_bias=*/-0.75F};

// Each corner is a position, and the height of the ground there.
struct Triangles {
  void AddQuad(const std::array<glm::vec4, 4>& quad) {
    for (const uint32_t index : gl::kQuadIndices) indices.push_back(corners.size() + index);
    corners.insert(corners.end(), quad.begin(), quad.end());
  }

  DrawableMesh Upload() const {
    return {"land", {.indices = indices, .positions = {corners.begin(), corners.end()}, .custom = {corners}}};
  }

  std::vector<glm::vec4> corners;
  std::vector<uint32_t> indices;
};

glm::vec4 CornerAt(const Grid<float>& heights, glm::ivec2 at) {
  const glm::vec2 place = glm::vec2(at) / static_cast<float>(heights.width - 1) - 0.5F;
  const float ground = heights.at(at);
  return {place.x, -place.y, std::max(ground, 0.0F), ground};
}

// Calls `visit` with each pair of neighbours along the border.
template <typename Visit>
void AlongBorder(int side, const Visit& visit) {
  for (const int end : {0, side - 1}) {
    for (int i = 0; i + 1 < side; ++i) {
      visit(glm::ivec2(i, end), glm::ivec2(i + 1, end));
      visit(glm::ivec2(end, i), glm::ivec2(end, i + 1));
    }
  }
}

// Builds the land's surface. One square of sea, reaching `sea` from the middle, replaces all submerged cells.
Triangles TopOf(const Grid<float>& heights, float sea) {
  Triangles top;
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
  if (std::ranges::min(heights.cells) < 0) {
    top.AddQuad({{{-sea, sea, 0, 0}, {sea, sea, 0, 0}, {-sea, -sea, 0, 0}, {sea, -sea, 0, 0}}});
  }
  return top;
}

Triangles SidesOf(const Grid<float>& heights, float bottom) {
  Triangles sides;
  AlongBorder(heights.width, [&](glm::ivec2 from, glm::ivec2 to) {
    const glm::vec4 a = CornerAt(heights, from);
    const glm::vec4 b = CornerAt(heights, to);
    sides.AddQuad({{a, b, {a.x, a.y, bottom, a.w}, {b.x, b.y, bottom, b.w}}});
  });
  return sides;
}

bool IsIsland(const Grid<float>& heights) {
  bool dry = false;
  AlongBorder(heights.width, [&](glm::ivec2 at, glm::ivec2 /*next*/) { dry = dry || heights.at(at) >= 0; });
  return !dry;
}

glm::vec3 BorderColor(const Image& picture) {
  glm::vec3 sum(0);
  AlongBorder(picture.width, [&](glm::ivec2 at, glm::ivec2 /*next*/) { sum += DecodeSrgb(picture.at(at)); });
  return sum / (4 * static_cast<float>(picture.width - 1));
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
      : device_(device), screen_(screen), orbit_(std::move(orbit)), sky_(SkyAt(orbit_.hour)) {
    haze_ = 1.1F * sky_.skylight + 0.12F * sky_.sunlight;
    // Open country has less to bounce light than a village has.
    sky_ = {sky_.to_sun, 1.15F * sky_.sunlight, 0.7F * sky_.skylight, 0.7F * sky_.bounce};
    const Image lit = LightLand(land, sky_);
    // The map's rows run south, but this picture's y runs north.
    sky_.to_sun.y = -sky_.to_sun.y;
    open_sea_ = BorderColor(lit);
    cover_ = gl::Texture("lit land", BuildMipmaps(lit, TextureUse::kColor), /*srgb=*/true);
    // The picture carries the detail, so a triangle may span a few texels.
    BuildMeshes(Shrunk(land.heights, std::clamp(screen.size.x * 2 / 5, 64, 1024)));
  }

  const gl::Texture& Draw(int frame) override {
    const glm::vec4 background =
        screen_.transparent ? glm::vec4(0) : glm::vec4(sides_ ? 0.12F * haze_ : haze_, 1);
    gl::Pass pass(device_,
                  {.colors = {&samples_}, .depth = &depths_, .clear_color = background, .clear_depth = 0});
    const CameraUniforms camera = path_->CameraAt(frame / screen_.fps / orbit_.seconds).Uniforms();
    const auto draw = [&](const DrawableMesh& mesh, const std::vector<std::string>& defines) {
      pass.Use({{"land", "land", defines}, gl::DepthTest::kGreaterOrEqual}, camera, UniformsOf(sky_),
               LandUniforms{.haze = haze_, .open_sea = {open_sea_, sides_ ? 0 : 1}});
      mesh.Draw(pass);
    };
    pass.Bind(0, cover_, kCoverFiltering);
    draw(*top_, {});
    if (sides_) draw(*sides_, {"SIDES"});
    pass.Resolve(picture_);
    return picture_;
  }

  std::vector<Caption> captions() const override { return {{orbit_.caption, screen_.area()}}; }

 private:
  void BuildMeshes(const Grid<float>& heights) {
    const bool is_island = !screen_.transparent && IsIsland(heights);
    const Triangles top = TopOf(heights, is_island ? kOpenSea : 0.5F);
    top_ = top.Upload();
    std::vector<glm::vec4> in_view = {{0, 0, top.corners.front().z, 0}};
    std::ranges::copy_if(top.corners, std::back_inserter(in_view),
                         [](const glm::vec4& corner) { return corner.w > 0; });
    if (!is_island) {
      const Triangles sides = SidesOf(heights, std::ranges::min(heights.cells) - kBase);
      sides_ = sides.Upload();
      in_view.insert(in_view.end(), sides.corners.begin(), sides.corners.end());
    }
    path_.emplace(in_view, screen_.size);
  }

  gl::Device& device_;
  Screen screen_;
  Orbit orbit_;
  Sky sky_;
  gl::Texture samples_ = gl::Texture::Multisampled("orbit samples", gl::Format::kRgba16Float, screen_.size);
  gl::Texture depths_ = gl::Texture::Multisampled("orbit depths", gl::Format::kDepth, screen_.size);
  gl::Texture picture_{"orbit", gl::Format::kRgba16Float, screen_.size};
  gl::Texture cover_;
  glm::vec3 haze_{0};
  glm::vec3 open_sea_{0};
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
