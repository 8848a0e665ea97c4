#include "render/landscape/land_stage.h"

#include "image/color.h"
#include "shaders/uniforms.h"

namespace kiln {
namespace {

constexpr gl::Filtering kCoverFiltering{
    {Wrap::kClamp, Wrap::kClamp}, /*trilinear=*/true, /*level_bias=*/-0.75F};

glm::vec3 BorderColor(const Image& picture) {
  glm::vec3 sum(0);
  AlongBorder(picture.width, [&](glm::ivec2 at, glm::ivec2 /*next*/) { sum += DecodeSrgb(picture.at(at)); });
  return sum / (4 * static_cast<float>(picture.width - 1));
}

}  // namespace

void LandTriangles::AddQuad(const std::array<glm::vec4, 4>& quad) {
  for (const uint32_t index : gl::kQuadIndices) indices.push_back(corners.size() + index);
  corners.insert(corners.end(), quad.begin(), quad.end());
}

DrawableMesh LandTriangles::Upload() const {
  return {"land", {.indices = indices, .positions = {corners.begin(), corners.end()}, .custom = {corners}}};
}

glm::vec4 CornerAt(const Grid<float>& heights, glm::ivec2 at) {
  const glm::vec2 place = glm::vec2(at) / static_cast<float>(heights.width - 1) - 0.5F;
  const float ground = heights.at(at);
  return {place.x, -place.y, std::max(ground, 0.0F), ground};
}

bool IsIsland(const Grid<float>& heights) {
  bool dry = false;
  AlongBorder(heights.width, [&](glm::ivec2 at, glm::ivec2 /*next*/) { dry = dry || heights.at(at) >= 0; });
  return !dry;
}

LandStage::LandStage(gl::Device& device, const Land& land, const Screen& screen, double hour, double width_m)
    : device_(device), screen_(screen), sky_(SkyAt(hour)), width_m_(static_cast<float>(width_m)) {
  haze_ = 1.1F * sky_.skylight + 0.12F * sky_.sunlight;
  // Open country has less to bounce light than a village has.
  sky_ = {sky_.to_sun, 1.15F * sky_.sunlight, 0.7F * sky_.skylight, 0.7F * sky_.bounce};
  const Image lit = LightLand(land, sky_);
  // The map's rows run south, but this picture's y runs north.
  sky_.to_sun.y = -sky_.to_sun.y;
  open_sea_ = BorderColor(lit);
  cover_ = gl::Texture("lit land", BuildMipmaps(lit, TextureUse::kColor), /*srgb=*/true);
}

const gl::Texture& LandStage::Draw(const Camera& camera, std::span<const Part> parts, bool has_open_sea) {
  const glm::vec4 background =
      screen_.transparent ? glm::vec4(0) : glm::vec4(has_open_sea ? haze_ : 0.12F * haze_, 1);
  gl::Pass pass(device_,
                {.colors = {&samples_}, .depth = &depths_, .clear_color = background, .clear_depth = 0});
  pass.Bind(0, cover_, kCoverFiltering);
  for (const auto& [mesh, features] : parts) {
    pass.Use({{"land", "land", features}, gl::DepthTest::kGreaterOrEqual}, camera.Uniforms(),
             UniformsOf(sky_),
             LandUniforms{.haze = haze_, .open_sea = {open_sea_, has_open_sea ? 1 : 0}, .width_m = width_m_});
    mesh->Draw(pass);
  }
  pass.Resolve(picture_);
  return picture_;
}

}  // namespace kiln
