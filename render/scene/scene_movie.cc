// Draws a scene's G-buffer and shadows, and lights them in tiles, each with only the lamps that reach it.
#include "render/scene/scene_movie.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

#include "render/gl/pass.h"
#include "render/pixel/ramps.h"
#include "render/scene/banding.h"
#include "render/scene/gbuffer.h"
#include "render/scene/lamp_shadows.h"
#include "render/scene/sky_shadows.h"
#include "render/sheets/sheet_renderer.h"
#include "shaders/uniforms.h"

namespace kiln {
namespace {

constexpr int kTileSide = 64;

// Returns how far a part of the screen is from a light, where 1 is the edge of its reach.
double RelativeDistance(const LitLamp& light, const Rect& part, const Projection& projection) {
  const glm::dvec2 centre = projection.ToScreen(light.position);
  const glm::dvec2 nearest =
      glm::clamp(centre, glm::dvec2(part.corner()), glm::dvec2(part.right(), part.bottom()));
  return glm::length((nearest - centre) / ReachOf(*light.lamp, projection));
}

PointLight PointLightOf(const LitLamp& light, float gain = 1) {
  return {light.position, light.lamp->color, gain * light.intensity, light.lamp->range};
}

Sky SkyOf(const Scene& scene) {
  const Sky sky = SkyAt(scene.hour, scene.sun);
  return {sky.to_sun, sky.sunlight * scene.sunlight, sky.skylight * scene.skylight,
          sky.bounce * scene.skylight};
}

int CountShadowedLamps(const Scene& scene) {
  int64_t total = std::ranges::count_if(scene.lamps, &Lamp::shadows);
  for (const Placement& placement : scene.placements)
    total += std::ranges::count_if(placement.lamps, &Lamp::shadows);
  return static_cast<int>(total);
}

class SceneMovie : public Movie {
 public:
  SceneMovie(gl::Device& device, const Scene& scene, Cels cels, const Screen& screen, SceneChannel channel)
      : device_(device),
        scene_(scene),
        screen_(screen),
        channel_(channel),
        projection_(scene.figures.front().first().projection),
        sky_(SkyOf(scene)),
        cels_(std::move(cels)),
        animator_(scene, cels_),
        gbuffer_(device, cels_, animator_, screen.size),
        sky_shadows_(projection_, sky_.to_sun, animator_.heights(), screen.size),
        lamp_shadows_(device, cels_, projection_, CountShadowedLamps(scene)),
        picture_("scene", gl::Format::kRgba32Float, screen.size) {
    if (scene.palette.empty() || channel != SceneChannel::kLit) return;
    bands_.emplace(scene, sky_);
    in_palette_ = gl::Texture("scene in its palette", gl::Format::kRgba32Float, screen.size);
  }

  const gl::Texture& Draw(int frame) override {
    SceneState state = animator_.At(frame / screen_.fps, screen_.size);
    std::erase_if(state.lights, [&](const LitLamp& light) {
      return channel_ != SceneChannel::kLit || RelativeDistance(light, state.view, projection_) >= 1;
    });
    if (channel_ == SceneChannel::kLit) sky_shadows_.Update(state);
    const std::vector<int> layers = lamp_shadows_.Update(state.lights, state);
    gbuffer_.Draw(state);
    const Camera camera = animator_.CameraOf(state.view);
    DrawLighting(state, camera, layers);
    if (channel_ == SceneChannel::kLit && !state.sheets.empty()) DrawSheets(state, camera);
    return bands_ ? DrawInPalette(camera) : picture_;
  }

  bool is_data() const override { return channel_ > SceneChannel::kAlbedo; }
  std::vector<Caption> captions() const override {
    return {{channel_ == SceneChannel::kLit ? scene_.title : "", screen_.area()}};
  }

 private:
  // `layers` has each light's layer of the lamps' shadow maps.
  void DrawLighting(const SceneState& state, const Camera& camera, const std::vector<int>& layers) const {
    const bool is_lit = channel_ == SceneChannel::kLit;
    gl::Pipeline pipeline{{"rectangle", "scene_light"}};
    if (!is_lit) pipeline.shader.defines = {"ONE_CHANNEL"};
    if (bands_) pipeline.shader.defines = {"BANDED"};
    gl::Pass pass(device_, {.colors = {&picture_}});
    pass.Use(pipeline, camera.Uniforms());
    if (bands_) BindBands(pass);
    pass.Bind({&gbuffer_.surfaces(), &gbuffer_.emissions(), &sky_shadows_.sun(), &sky_shadows_.contact(),
               &lamp_shadows_.texture()});
    const SceneLightUniforms uniforms{
        .background =
            screen_.transparent ? glm::vec4(0) : glm::vec4(is_lit ? scene_.background : glm::vec3(0), 1),
        .channel = static_cast<int>(channel_),
        .heights = animator_.heights(),
        .sun_slant = sky_shadows_.slant(),
        .sun_corner = sky_shadows_.sun_corner(),
        .contact_corner = sky_shadows_.contact_corner(),
        .outline = scene_.outline,
        .spill = scene_.spill};
    for (int y = 0; y < screen_.size.y; y += kTileSide) {
      for (int x = 0; x < screen_.size.x; x += kTileSide) LightTile(pass, {x, y}, state, layers, uniforms);
    }
  }

  void BindBands(const gl::Pass& pass) const {
    constexpr gl::Filtering kNearest{.sampling = {.nearest = true, .mipmapped = false}};
    const pixel::Tones tones{scene_.bands};
    pass.Bind(6, bands_->indices, kNearest);
    pass.Bind(7, bands_->ramps, kNearest);
    pass.Set(BandsUniforms{bands_->tints, static_cast<int>(bands_->tints.size()), tones.base(),
                           tones.lightest(), tones.per_step()});
  }

  const gl::Texture& DrawInPalette(const Camera& camera) const {
    gl::Pass pass(device_, {.colors = {&in_palette_}});
    pass.Use({{"rectangle", "scene_palette"}}, camera.Uniforms(),
             RectangleUniforms{{glm::ivec2(0), screen_.size}});
    pass.Bind({&picture_});
    BindBands(pass);
    pass.DrawRectangle();
    return in_palette_;
  }

  // If too many lights reach the tile, it takes the nearest.
  void LightTile(const gl::Pass& pass, glm::ivec2 corner, const SceneState& state,
                 const std::vector<int>& layers, SceneLightUniforms uniforms) const {
    const Rect part = Rect::At(state.view.corner() + corner, glm::ivec2(kTileSide));
    std::vector<std::pair<double, size_t>> reaching;
    for (size_t i = 0; i < state.lights.size(); ++i) {
      const double distance = RelativeDistance(state.lights[i], part, projection_);
      if (distance < 1) reaching.emplace_back(distance, i);
    }
    std::ranges::sort(reaching);
    std::vector<PointLight> lights;
    for (const auto& [distance, i] : std::span(reaching).first(std::min(reaching.size(), kMaxPointLights))) {
      const LitLamp& light = state.lights[i];
      lights.push_back(PointLightOf(light));
      uniforms.lamp_details.emplace_back(
          projection_.ToScreen(light.position) - glm::dvec2(state.view.corner()), layers[i],
          light.lamp->glow);
    }
    pass.Set(UniformsOf(sky_, lights));
    pass.Set(uniforms);
    // Software shades the blocks along a rectangle's diagonal twice. This one's misses the tile, unless the
    // picture's edge cuts it short.
    pass.Scissor(Rect::At(corner, glm::ivec2(kTileSide)));
    pass.Set(RectangleUniforms{{corner, corner + 2 * kTileSide + 1}});
    pass.DrawRectangle();
  }

  void DrawSheets(const SceneState& state, const Camera& camera) {
    // With this gain, a toon light's bands straddle a lamp's smooth falloff.
    constexpr float kToonGain = 0.65F;
    std::vector<PointLight> lights;
    lights.reserve(state.lights.size());
    for (const LitLamp& light : state.lights) lights.push_back(PointLightOf(light, kToonGain));
    gl::Pass pass(device_, {.colors = {&picture_}, .depth = &gbuffer_.depths()});
    for (const Plane plane : {Plane::kGround, Plane::kBillboard})
      sheets_.Draw(pass, state.sheets, plane, {camera, screen_.area(), sky_, lights});
  }

  gl::Device& device_;
  const Scene& scene_;
  Screen screen_;
  SceneChannel channel_;
  Projection projection_;
  Sky sky_;
  Cels cels_;
  SceneAnimator animator_;
  GBuffer gbuffer_;
  SkyShadows sky_shadows_;
  LampShadows lamp_shadows_;
  gl::Texture picture_;
  SheetRenderer sheets_;
  // These two are only for a scene that has a palette.
  std::optional<BandTables> bands_;
  gl::Texture in_palette_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Movie>> NewSceneMovie(gl::Device& device, const Scene& scene,
                                                     const Screen& screen, SceneChannel channel) {
  Cels cels(scene.figures);
  // Every OpenGL 4.5 device offers textures of this size.
  constexpr int kMaxSide = 16'384;
  const glm::ivec2 atlas_size = cels.atlas_size();
  if (std::max(atlas_size.x, atlas_size.y) > kMaxSide) {
    return absl::OutOfRangeError(
        fmt::format("its sprites need a texture of {}x{}, and the limit is {} a side", atlas_size.x,
                    atlas_size.y, kMaxSide));
  }
  return std::make_unique<SceneMovie>(device, scene, std::move(cels), screen, channel);
}

}  // namespace kiln
