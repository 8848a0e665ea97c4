// The land is drawn in its own widths, about the origin, with x east, y north and z up from the sea.
#include "render/landscape/orbit.h"

#include <glad/gl.h>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <numbers>

#include "image/color.h"
#include "render/gl/device.h"
#include "render/gl/pass.h"
#include "render/gl/resources.h"

namespace kiln {
namespace {

// The block's thickness below the lowest ground.
constexpr float kBase = 0.025F;
constexpr float kOpenSea = 30;

// Corners are a place, and the height of the ground there.
struct Triangles {
  // In the order of a Z.
  void AddQuad(const std::array<glm::vec4, 4>& quad) {
    for (const uint32_t index : {0, 1, 2, 2, 1, 3}) indices.push_back(corners.size() + index);
    corners.insert(corners.end(), quad.begin(), quad.end());
  }

  gl::VertexArray Upload() const {
    gl::VertexArray vertices("land", indices);
    vertices.SetAttribute(0, corners);
    return vertices;
  }

  std::vector<glm::vec4> corners;
  std::vector<uint32_t> indices;
};

glm::vec4 CornerAt(const Grid<float>& heights, glm::ivec2 at) {
  const glm::vec2 place = glm::vec2(at) / static_cast<float>(heights.width - 1) - 0.5F;
  const float ground = heights.at(at.x, at.y);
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

// The sea is one square that reaches `sea` from the middle, in place of all the cells beneath it.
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
  if (*std::min_element(heights.cells.begin(), heights.cells.end()) < 0) {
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
  AlongBorder(heights.width,
              [&](glm::ivec2 at, glm::ivec2 /*next*/) { dry = dry || heights.at(at.x, at.y) >= 0; });
  return !dry;
}

glm::vec3 BorderColor(const Image& picture) {
  glm::vec3 sum(0);
  AlongBorder(picture.width,
              [&](glm::ivec2 at, glm::ivec2 /*next*/) { sum += DecodeSrgb(picture.at(at.x, at.y)); });
  return sum / (4 * static_cast<float>(picture.width - 1));
}

// Circles at the least distance from which some points stay in the picture all the way round.
class Camera {
 public:
  Camera(std::span<const glm::vec4> points, glm::ivec2 size) : aspect_(1.0F * size.x / size.y) {
    const auto [low, high] = std::minmax_element(
        points.begin(), points.end(), [](const glm::vec4& a, const glm::vec4& b) { return a.z < b.z; });
    float radius = 0;
    for (const glm::vec4& point : points) radius = std::max(radius, glm::length(glm::vec2(point)));
    // Perspective makes the near half look larger, so it aims low.
    target_ = {0, 0, glm::mix(low->z, high->z, 0.3F) - 0.16F * radius};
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

  glm::vec3 EyeAt(double laps) const {
    const double angle = 2 * std::numbers::pi * (laps - 0.125);
    return target_ + distance_ * glm::vec3(std::cos(angle) * std::cos(kPitch),
                                           std::sin(angle) * std::cos(kPitch), std::sin(kPitch));
  }

  // With near and far swapped, since greater depths win, and upside down, since rows run down.
  glm::mat4 ToClip(const glm::vec3& eye) const {
    return glm::scale(glm::mat4(1), {1, -1, 1}) *
           glm::perspectiveRH_ZO(kFieldOfView, aspect_, 4 * (kOpenSea + distance_), 0.02F * distance_) *
           glm::lookAt(eye, target_, {0, 0, 1});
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
  OrbitMovie(const Land& land, const Screen& screen, Orbit orbit)
      : screen_(screen),
        orbit_(std::move(orbit)),
        sky_(SkyAt(orbit_.hour)),
        samples_(gl::Texture::Multisampled("orbit samples", GL_RGBA16F, screen.size)),
        depths_(gl::Texture::Multisampled("orbit depths", GL_DEPTH_COMPONENT32F, screen.size)),
        picture_("orbit", GL_RGBA16F, screen.size.x, screen.size.y),
        target_("orbit samples", {&samples_, 1}, depths_),
        resolved_("orbit", {&picture_, 1}) {
    const Image lit = LightLand(land, sky_);
    open_sea_ = BorderColor(lit);
    cover_ = gl::Texture("lit land", BuildMipmaps(lit, TextureUse::kColor), /*srgb=*/true);
    // The picture carries the detail, so a triangle may span a few texels.
    Shape(Shrunk(land.heights, std::clamp(screen.size.x * 2 / 5, 64, 1024)));
  }

  absl::Status Open(gl::Device& device) {
    KILN_ASSIGN_OR_RETURN(top_program_, device.resources().GetProgram("land", {}));
    KILN_ASSIGN_OR_RETURN(sides_program_, device.resources().GetProgram("land", {"SIDES"}));
    glTextureParameteri(cover_.id(), GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      glTextureParameteri(cover_.id(), axis, GL_CLAMP_TO_EDGE);
    return absl::OkStatus();
  }

  const gl::Texture& Draw(int frame) override {
    const glm::ivec2 size = screen_.size;
    const glm::vec4 background =
        screen_.transparent ? glm::vec4(0) : glm::vec4(sides_ ? 0.12F * Haze() : Haze(), 1);
    gl::BeginPass(target_, size, /*empty_depth=*/0);
    glClearNamedFramebufferfv(target_.id(), GL_COLOR, 0, &background[0]);
    gl::BindTextures({&cover_});
    const glm::vec3 eye = camera_->EyeAt(frame / screen_.fps / orbit_.seconds);
    DrawPart(*top_, *top_program_, eye);
    if (sides_) DrawPart(*sides_, *sides_program_, eye);
    glBlitNamedFramebuffer(target_.id(), resolved_.id(), 0, 0, size.x, size.y, 0, 0, size.x, size.y,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return picture_;
  }

  std::vector<Caption> captions() const override { return {{orbit_.caption, screen_.area()}}; }

 private:
  void Shape(const Grid<float>& heights) {
    const bool is_island = !screen_.transparent && IsIsland(heights);
    const Triangles top = TopOf(heights, is_island ? kOpenSea : 0.5F);
    top_ = top.Upload();
    std::vector<glm::vec4> in_view = {{0, 0, top.corners.front().z, 0}};
    std::copy_if(top.corners.begin(), top.corners.end(), std::back_inserter(in_view),
                 [](const glm::vec4& corner) { return corner.w > 0; });
    if (!is_island) {
      const Triangles sides =
          SidesOf(heights, *std::min_element(heights.cells.begin(), heights.cells.end()) - kBase);
      sides_ = sides.Upload();
      in_view.insert(in_view.end(), sides.corners.begin(), sides.corners.end());
    }
    camera_.emplace(in_view, screen_.size);
  }

  glm::vec3 Haze() const { return 1.1F * sky_.skylight + 0.12F * sky_.sunlight; }

  void DrawPart(const gl::VertexArray& part, const gl::Program& program, const glm::vec3& eye) const {
    glUseProgram(program.id());
    program.Set("land_to_clip", camera_->ToClip(eye));
    program.Set("eye", eye);
    program.Set("to_sun", sky_.to_sun * glm::vec3(1, -1, 1));
    program.Set("sunlight", sky_.sunlight);
    program.Set("haze", Haze());
    program.Set("open_sea", glm::vec4(open_sea_, sides_ ? 0 : 1));
    part.Draw();
  }

  Screen screen_;
  Orbit orbit_;
  Sky sky_;
  gl::Texture samples_;
  gl::Texture depths_;
  gl::Texture picture_;
  gl::Framebuffer target_;
  gl::Framebuffer resolved_;
  gl::Texture cover_;
  glm::vec3 open_sea_{0};
  std::optional<gl::VertexArray> top_;
  std::optional<gl::VertexArray> sides_;
  std::optional<Camera> camera_;
  const gl::Program* top_program_ = nullptr;
  const gl::Program* sides_program_ = nullptr;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Movie>> NewOrbitMovie(gl::Device& device, const Land& land,
                                                     const Screen& screen, const Orbit& orbit) {
  auto movie = std::make_unique<OrbitMovie>(land, screen, orbit);
  KILN_RETURN_IF_ERROR(movie->Open(device));
  return movie;
}

}  // namespace kiln
