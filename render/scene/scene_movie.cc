// Draws a scene's G-buffer and its shadows, and lights them in tiles that each know only the lamps that reach
// them.
#include "render/scene/scene_movie.h"

#include <glad/gl.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

#include "render/gl/pass.h"
#include "render/gl/resources.h"
#include "render/scene/gbuffer.h"
#include "render/scene/lamp_shadows.h"
#include "render/scene/sky_shadows.h"
#include "render/sheets/sheet_renderer.h"

namespace kiln {
namespace {

constexpr int kTileSide = 64;
// As in shaders/scene_light.frag. Beyond that, the nearest count.
constexpr size_t kLampsPerTile = 48;

// The shader's three vectors for a lamp.
struct LampUniform {
  glm::vec3 position;
  float per_range_squared;
  glm::vec3 color;
  float glow;
  glm::vec2 in_view;
  float layer;
  float unused = 0;
};

// How far a part of the screen is from a light, where 1 is the edge of its reach.
double Remoteness(const Light& light, const Rect& part, const Projection& projection) {
  const glm::dvec2 centre = projection.ToScreen(light.position);
  const glm::dvec2 nearest =
      glm::clamp(centre, glm::dvec2(part.x, part.y), glm::dvec2(part.right(), part.bottom()));
  return glm::length((nearest - centre) / ReachOf(*light.lamp, projection));
}

int CountShadowedLamps(const Scene& scene) {
  const auto count = [](const std::vector<Lamp>& lamps) {
    return static_cast<int>(
        std::count_if(lamps.begin(), lamps.end(), [](const Lamp& lamp) { return lamp.shadows; }));
  };
  int total = count(scene.lamps);
  for (const Placement& placement : scene.placements) total += count(placement.lamps);
  return total;
}

class SceneMovie : public Movie {
 public:
  SceneMovie(const Scene& scene, const Screen& screen, Show show)
      : scene_(scene),
        screen_(screen),
        show_(show),
        projection_(scene.figures.front().first().projection),
        sky_(SkyAt(scene.hour, scene.sun)),
        cels_(scene.figures),
        director_(scene, cels_),
        sky_shadows_(projection_, sky_.to_sun, director_.heights(), screen.size),
        lamp_shadows_(projection_, CountShadowedLamps(scene)),
        picture_("scene", GL_RGBA32F, screen.size.x, screen.size.y),
        target_("scene", {&picture_, 1}) {}

  absl::Status Open(gl::Device& device) {
    KILN_ASSIGN_OR_RETURN(gbuffer_, GBuffer::Create(device, cels_, director_, screen_.size));
    std::vector<std::string> features;
    if (show_ != Show::kLit) features.emplace_back("ONE_CHANNEL");
    KILN_ASSIGN_OR_RETURN(program_, device.resources().GetProgram("scene_light", features));
    if (scene_.sheets.empty() || show_ != Show::kLit) return absl::OkStatus();
    KILN_ASSIGN_OR_RETURN(sheets_, SheetRenderer::Create(device));
    deep_target_ = gl::Framebuffer("scene with depth", {&picture_, 1}, gbuffer_->depths());
    return absl::OkStatus();
  }

  const gl::Texture& Draw(int frame) override {
    Moment moment = director_.At(frame / screen_.fps, screen_.size);
    std::erase_if(moment.lights, [&](const Light& light) {
      return show_ != Show::kLit || Remoteness(light, moment.view, projection_) >= 1;
    });
    if (show_ == Show::kLit) sky_shadows_.Update(moment);
    const std::vector<int> layers = lamp_shadows_.Update(moment.lights, moment);
    gbuffer_->Draw(moment);

    gl::BeginPass(target_, screen_.size);
    glUseProgram(program_->id());
    gbuffer_->SetView(*program_, moment.view);
    SetSurroundings();
    gl::BindTextures({&gbuffer_->surfaces(), &gbuffer_->positions(), &gbuffer_->depths(), &sky_shadows_.sun(),
                      &sky_shadows_.contact(), &lamp_shadows_.texture()});
    for (int y = 0; y < screen_.size.y; y += kTileSide) {
      for (int x = 0; x < screen_.size.x; x += kTileSide)
        LightTile({x, y, kTileSide, kTileSide}, moment, layers);
    }
    if (sheets_) DrawSheets(moment);
    return picture_;
  }

  bool is_data() const override { return show_ > Show::kAlbedo; }
  std::vector<Caption> captions() const override {
    return {{show_ == Show::kLit ? scene_.title : "", screen_.area()}};
  }

 private:
  void SetSurroundings() const {
    const gl::Program& program = *program_;
    program.Set("to_viewer", glm::vec3(projection_.TowardsViewer()));
    program.Set("to_sun", sky_.to_sun);
    program.Set("sunlight", sky_.sunlight * scene_.sunlight);
    program.Set("skylight", sky_.skylight * scene_.skylight);
    program.Set("bounce", sky_.bounce * scene_.skylight);
    program.Set("sun_map", glm::vec4(sky_shadows_.slant(), sky_shadows_.sun_corner()));
    const glm::vec4 backdrop(show_ == Show::kLit ? scene_.background : glm::vec3(0), 1);
    program.Set("background", screen_.transparent ? glm::vec4(0) : backdrop);
    program.Set("spill", scene_.spill);
    program.Set("outline", scene_.outline);
    program.Set("channel", static_cast<int>(show_));
  }

  void DrawSheets(const Moment& moment) {
    // So that a toon light's steps straddle a lamp's smooth fall.
    constexpr float kLevelPerIntensity = 0.65F;
    std::vector<PointLight> lamps;
    lamps.reserve(moment.lights.size());
    for (const Light& light : moment.lights)
      lamps.push_back(
          {light.position, light.lamp->color, kLevelPerIntensity * light.intensity, light.lamp->range});
    const glm::dvec2 heights = director_.heights();
    const SheetView view{
        .picture_size = screen_.size,
        .cell = screen_.area(),
        .origin = {-moment.view.x, -moment.view.y},
        .projection = projection_,
        // As DepthOf in shaders/scene.glsl.
        .depth_of_height = glm::dvec2(1 - heights.x, 1) / (heights.y - heights.x + 2),
        .light = {sky_.to_sun, sky_.sunlight * scene_.sunlight, sky_.skylight * scene_.skylight},
        .lamps = lamps};
    gl::BeginPass(deep_target_, screen_.size);
    for (const Plane plane : {Plane::kGround, Plane::kBillboard}) sheets_->Draw(moment.sheets, plane, view);
  }

  void LightTile(const Rect& tile, const Moment& moment, const std::vector<int>& layers) const {
    const glm::ivec2 corner(moment.view.x, moment.view.y);
    const Rect part{corner.x + tile.x, corner.y + tile.y, tile.width, tile.height};
    std::vector<std::pair<double, size_t>> reaching;
    for (size_t i = 0; i < moment.lights.size(); ++i) {
      const double remoteness = Remoteness(moment.lights[i], part, projection_);
      if (remoteness < 1) reaching.emplace_back(remoteness, i);
    }
    std::sort(reaching.begin(), reaching.end());
    std::vector<LampUniform> lamps;
    for (const auto& [remoteness, i] : std::span(reaching).first(std::min(reaching.size(), kLampsPerTile))) {
      const Light& light = moment.lights[i];
      const Lamp& lamp = *light.lamp;
      lamps.push_back({light.position, 1 / (lamp.range * lamp.range), lamp.color * light.intensity, lamp.glow,
                       projection_.ToScreen(light.position) - glm::dvec2(corner),
                       static_cast<float>(layers[i])});
    }
    const auto count = static_cast<int>(lamps.size());
    if (count > 0) glUniform4fv(program_->Find("lamps"), 3 * count, &lamps[0].position.x);
    program_->Set("lamp_count", count);
    program_->Set("tile", glm::vec4(tile.x, tile.y, tile.width, tile.height));
    quad_.Draw();
  }

  const Scene& scene_;
  Screen screen_;
  Show show_;
  Projection projection_;
  Sky sky_;
  Cels cels_;
  Director director_;
  std::optional<GBuffer> gbuffer_;
  SkyShadows sky_shadows_;
  LampShadows lamp_shadows_;
  const gl::Program* program_ = nullptr;
  gl::VertexArray quad_{"tile", std::array<uint32_t, 6>{0, 1, 2, 2, 1, 3}};
  gl::Texture picture_;
  gl::Framebuffer target_;
  std::optional<SheetRenderer> sheets_;
  gl::Framebuffer deep_target_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Movie>> NewSceneMovie(gl::Device& device, const Scene& scene,
                                                     const Screen& screen, Show show) {
  auto movie = std::make_unique<SceneMovie>(scene, screen, show);
  KILN_RETURN_IF_ERROR(movie->Open(device));
  return movie;
}

}  // namespace kiln
