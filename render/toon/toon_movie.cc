#include "render/toon/toon_movie.h"

#include <glm/common.hpp>

#include <algorithm>

#include "image/color.h"
#include "render/sheets/sheet_renderer.h"
#include "render/toon/character.h"
#include "render/toon/effect_meshes.h"
#include "render/toon/pose_cache.h"
#include "render/toon/stage_ground.h"
#include "shaders/uniforms.h"

namespace kiln {
namespace {

// A character that is fainter than this casts no shadow.
constexpr float kMinShadowAlpha = 0.6F;
// A solid is outlined against another that lies this many texels behind it.
constexpr double kLeastOutlinedGap = 10.6;
// In pixel art, a glow shows where its alpha reaches this. Dithering has a value for each half of the pixels.
constexpr glm::vec2 kLeastAlphas(0.3F);
constexpr glm::vec2 kLeastDitheredAlphas(0.14F, 0.6F);

struct PlacedActor {
  bool is_translucent() const { return actor.tint.alpha < 1; }

  Actor actor;
  const PoseCache::Pose* pose;
  glm::mat4 to_game;
  Box bounds;
};

// A StageFrame that is ready to draw.
struct Cell {
  Rect area;
  Camera camera;
  // The offset from a pixel to its texel of the ground.
  glm::ivec2 to_ground;
  EffectMeshes effects;
  // They are sorted from far to near.
  std::vector<PlacedActor> actors;
  std::vector<PointLight> lights;
  std::vector<SheetQuad> sheets;
};

PlacedActor Place(const Actor& actor, const PoseCache::Pose& pose) {
  const glm::vec3 front(actor.facing, 0);
  glm::mat4 matrix(glm::mat3(glm::vec3(front.y, -front.x, 0), glm::vec3(0, 0, 1), front));
  matrix[3] = {actor.position, 1};
  PlacedActor placed{actor, &pose, matrix * glm::mat4(actor.character->placement())};
  for (const glm::vec3& corner : CornersOf(pose.bounds))
    placed.bounds.Include(placed.to_game * glm::vec4(corner, 1));
  return placed;
}

// Back faces that cannot show are culled, since software rendering pays for each triangle, however small.
gl::Cull CullOf(const PlacedActor& placed, const PoseCache::Part& part) {
  return placed.actor.character->is_closed() || part.material.culls_back_faces ? gl::Cull::kBack
                                                                               : gl::Cull::kNone;
}

Sky StageSkyAt(double hour) {
  Sky sky = SkyAt(hour, {.noon_degrees = 52, .turn_degrees = 25});
  // Night is lifted a little, so that figures can be made out between flashes.
  sky.skylight = 1.05F * sky.skylight + glm::vec3(0.05F, 0.055F, 0.075F);
  return sky;
}

Box ShadowOf(const Box& box, const Sky& sky) {
  Box shadow;
  for (const glm::vec3& corner : CornersOf(box))
    shadow.Include(glm::vec3(glm::vec2(corner - sky.to_sun / sky.to_sun.z * std::max(corner.z, 0.0F)), 0));
  return shadow;
}

// Covers these pixels, and their outline.
void DrawAround(const gl::Pass& pass, const BoundingBox<glm::vec2>& pixels) {
  pass.Set(RectangleUniforms{{pixels.low - 2.0F, pixels.high + 2.0F}});
  pass.DrawRectangle();
}

void DrawAround(const gl::Pass& pass, const Box& box, const Camera& camera) {
  if (box.low.x > box.high.x) return;
  BoundingBox<glm::vec2> pixels;
  for (const glm::vec3& corner : CornersOf(box)) pixels.Include(camera.PixelOf(corner));
  DrawAround(pass, pixels);
}

// Returns the bounds of an actor's own vertices, since those of its box cover several times as many pixels.
BoundingBox<glm::vec2> PixelsOf(const PlacedActor& placed, const Camera& camera) {
  const auto axis = [&](int i) { return glm::vec2(camera.projection.ToScreen(placed.to_game[i])); };
  const glm::mat3x2 to_screen(axis(0), axis(1), axis(2));
  const glm::vec2 origin = camera.PixelOf(placed.to_game[3]);
  BoundingBox<glm::vec2> pixels{origin, origin};
  for (const glm::vec3& point : placed.pose->points) pixels.Include(origin + to_screen * point);
  return pixels;
}

gl::Pipeline WithDefines(gl::Pipeline pipeline, const std::vector<std::string>& defines) {
  pipeline.shader.defines.insert(pipeline.shader.defines.end(), defines.begin(), defines.end());
  return pipeline;
}

class ToonMovie : public Movie {
 public:
  ToonMovie(gl::Device& device, std::vector<Panel> panels, glm::ivec2 grid, const Screen& screen,
            const StageOptions& options)
      : device_(device),
        panels_(std::move(panels)),
        grid_(grid),
        size_(screen.size),
        fps_(screen.fps),
        options_(options),
        background_(screen.transparent ? glm::vec4(0)
                                       : glm::vec4(options.background.value_or(glm::vec3(0)), 1)) {
    if (!screen.transparent && !options.background)
      ground_.emplace(size_ / grid + 1, options.projection, sky_);
    if (options.pixel) glow_inks_ = {"toon glow inks", gl::Format::kRgba32Float, size_};
    // Nothing draws in the gaps between cells.
    const gl::Pass clear(device_, {.colors = {&picture_}, .clear_color = background_});
  }

  const gl::Texture& Draw(int frame) override {
    poses_.Trim();
    std::vector<Cell> cells;
    cells.reserve(panels_.size());
    for (size_t i = 0; i < panels_.size(); ++i)
      cells.push_back(Prepare(panels_[i].animation->At(frame / fps_), AreaOf(i)));
    const auto draw_cells = [&](const gl::Targets& targets, auto draw) {
      gl::Pass pass(device_, targets);
      for (Cell& cell : cells) {
        pass.Scissor(cell.area);
        (this->*draw)(pass, cell);
      }
    };
    if (ground_) {
      for (const Cell& cell : cells) ground_->CopyTo(picture_, cell.area, cell.to_ground);
      if (options_.projection.HeightGivesPosition()) {
        draw_cells({.depth = &depths_, .clear_depth = 1}, &ToonMovie::MarkShadows);
        draw_cells({.colors = {&picture_}, .depth = &depths_}, &ToonMovie::ShadeGround);
      }
    } else {
      const gl::Pass clear(device_, {.colors = {&picture_}, .clear_color = background_});
    }
    draw_cells({.colors = {&picture_, &inks_}, .depth = &depths_, .clear_depth = depth_range_.base_depth},
               &ToonMovie::DrawSolids);
    draw_cells({.colors = {&picture_}, .depth = &depths_}, &ToonMovie::DrawSheets<Plane::kGround>);
    const bool has_lines = !options_.pixel || options_.pixel->has_lines;
    if (has_lines) draw_cells({.colors = {&picture_}}, &ToonMovie::DrawOutlines);
    gl::Targets translucent{.colors = {&picture_}, .depth = &depths_};
    if (options_.pixel) {
      glow_inks_.Zero(size_);
      translucent.colors.push_back(&glow_inks_);
    }
    draw_cells(translucent, &ToonMovie::DrawTranslucent);
    if (options_.pixel && has_lines) draw_cells({.colors = {&picture_}}, &ToonMovie::DrawGlowOutlines);
    return picture_;
  }

  std::vector<Caption> captions() const override {
    std::vector<Caption> captions(panels_.size());
    for (size_t i = 0; i < captions.size(); ++i) captions[i] = {panels_[i].caption, AreaOf(i)};
    return captions;
  }

  std::vector<Rgba> palette() const override {
    return options_.pixel ? options_.pixel->palette : std::vector<Rgba>();
  }

 private:
  // Cells lie a texel apart.
  Rect AreaOf(size_t index) const {
    const glm::ivec2 place(index % grid_.x, index / grid_.x);
    const glm::ivec2 corner = place * (size_ + 1) / grid_;
    return Rect::At(corner, (place + 1) * (size_ + 1) / grid_ - corner - 1);
  }

  Cell Prepare(StageFrame stage, const Rect& area) {
    const glm::ivec2 middle =
        area.middle() + glm::clamp(stage.shake, -StageGround::kMaxShake, StageGround::kMaxShake);
    const glm::ivec2 focus = glm::round(options_.projection.ToScreen(stage.focus));
    Cell cell{area,
              Camera::Sheared(options_.projection, Rect::At(focus - middle, size_), depth_range_),
              ground_ ? ground_->OffsetFor(middle, focus) : glm::ivec2(0),
              EffectMeshes(stage.effects, to_viewer_, device_.resources()),
              {},
              std::move(stage.effects.lights),
              std::move(stage.sheets)};
    for (const Actor& actor : stage.actors)
      cell.actors.push_back(Place(actor, poses_.Of(actor, device_.resources())));
    std::ranges::stable_sort(cell.actors, {}, [&](const PlacedActor& placed) {
      return glm::dot(placed.actor.position, to_viewer_);
    });
    return cell;
  }

  // Uses a pipeline with the cell's camera.
  template <typename... Uniforms>
  void Use(gl::Pass& pass, const Cell& cell, gl::Pipeline pipeline, const Uniforms&... uniforms) const {
    if (options_.draws_depths) pipeline.shader.defines.emplace_back("DEPTHS");
    pass.Use(pipeline, cell.camera.Uniforms(), uniforms...);
  }

  // Shadows are the meshes themselves, flattened along the sun's rays. Software shades 16 pixels for even the
  // smallest triangle, so a character's are only marked here, and are shaded all at once.
  void MarkShadows(gl::Pass& pass, const Cell& cell) const {
    for (const PlacedActor& placed : cell.actors) {
      if (placed.actor.tint.alpha < kMinShadowAlpha) continue;
      for (const PoseCache::Part& part : placed.pose->parts) {
        Use(pass, cell,
            {.shader = {"toon_shadow", "depth_only"},
             .depth_test = gl::DepthTest::kAlways,
             .cull = CullOf(placed, part)},
            UniformsOf(sky_), MeshUniforms{placed.to_game});
        part.mesh.Draw(pass);
      }
    }
  }

  void ShadeGround(gl::Pass& pass, const Cell& cell) const {
    const ToonGroundUniforms ground = ground_->Bind(pass, cell.camera, cell.to_ground);
    // A rectangle's depth is greater than the ground's, and less than that of what was not marked.
    Use(pass, cell, {{"rectangle", "toon_ground"}, gl::DepthTest::kGreater}, UniformsOf(sky_), ground);
    for (const PlacedActor& placed : cell.actors)
      DrawAround(pass, ShadowOf(placed.bounds, sky_), cell.camera);
    cell.effects.DrawSolids(pass, [&](const std::vector<std::string>& defines) {
      Use(pass, cell, WithDefines({{"effect", "toon_ground", {"EFFECT", "SHADOW"}}}, defines),
          UniformsOf(sky_), ground);
    });
    for (const PointLight& light : cell.lights) ground_->DrawPool(pass, light, cell.camera, ground);
  }

  // `pipeline` says how to blend and write, and the rest of it is filled in.
  void DrawActor(gl::Pass& pass, const Cell& cell, const PlacedActor& placed, gl::Pipeline pipeline) const {
    const Tint& tint = placed.actor.tint;
    const std::vector<PointLight> lamps = ToonLightsOn(placed.bounds, cell.lights);
    const LightUniforms lights = ToonLightUniforms(sky_, lamps);
    // Three lamps take the shader for four, which saves compiling another.
    const std::string lamps_define = "LAMPS " + std::to_string(lamps.size() > 2 ? kToonLights : lamps.size());
    pipeline.depth_test = gl::DepthTest::kGreaterOrEqual;
    for (const PoseCache::Part& part : placed.pose->parts) {
      const Material& material = part.material;
      const bool glows_all_over = !material.maps[kEmissiveMap].image && !material.unlit;
      pipeline.shader = {"toon_solid", "toon_solid", {"MODEL", lamps_define}};
      if (material.maps[kBaseMap].image) pipeline.shader.defines.emplace_back("TEXTURED");
      pipeline.cull = CullOf(placed, part);
      Use(pass, cell, pipeline, lights, MeshUniforms{placed.to_game},
          ToonSolidUniforms{
              .tint_color = tint.color,
              .tint_amount = tint.amount,
              .tint_emission = tint.emission,
              .opacity = tint.alpha,
              .alpha_cutoff = material.Cutoff().value_or(0),
              .emission = glows_all_over ? material.emissive * material.emissive_strength : glm::vec3(0)});
      part.mesh.Draw(pass);
    }
  }

  void DrawSolids(gl::Pass& pass, const Cell& cell) const {
    for (const PlacedActor& placed : cell.actors) {
      if (!placed.is_translucent()) DrawActor(pass, cell, placed, {});
    }
    cell.effects.DrawSolids(pass, [&](const std::vector<std::string>& defines) {
      Use(pass, cell, WithDefines({{"effect", "toon_solid"}, gl::DepthTest::kGreaterOrEqual}, defines),
          ToonLightUniforms(sky_, ToonLightsOn(cell.effects.solid_bounds(), cell.lights)));
    });
  }

  template <Plane kPlane>
  void DrawSheets(gl::Pass& pass, const Cell& cell) {
    sheets_.Draw(pass, cell.sheets, kPlane, {cell.camera, cell.area, sky_, cell.lights});
  }

  ToonOutlineUniforms OutlineUniforms(const Rect& area) const {
    const Projection& projection = options_.projection;
    const double gap =
        kLeastOutlinedGap / projection.Scale() * glm::dot(projection.TowardsViewer(), projection.DepthAxis());
    const std::optional<Rgba> color = options_.pixel ? options_.pixel->line_color : std::nullopt;
    return {{area.x, area.y, area.right() - 1, area.bottom() - 1},
            static_cast<float>(gap / depth_range_.span),
            color ? glm::vec4(DecodeSrgb(*color), 1) : glm::vec4(0)};
  }

  void DrawOutlines(gl::Pass& pass, const Cell& cell) const {
    pass.Bind({&inks_, &depths_});
    Use(pass, cell, {{"rectangle", "toon_outline"}}, OutlineUniforms(cell.area));
    for (const PlacedActor& placed : cell.actors) DrawAround(pass, PixelsOf(placed, cell.camera));
    DrawAround(pass, cell.effects.solid_bounds(), cell.camera);
  }

  void DrawGlowOutlines(gl::Pass& pass, const Cell& cell) const {
    pass.Bind({&glow_inks_, &depths_});
    Use(pass, cell, {{"rectangle", "toon_outline", {"GLOW"}}}, OutlineUniforms(cell.area));
    DrawAround(pass, cell.effects.glow_bounds(), cell.camera);
  }

  void DrawGlowUpTo(gl::Pass& pass, Cell& cell, float nearness) const {
    const std::optional<PixelEffects>& pixel = options_.pixel;
    gl::Pipeline pipeline{.shader = {"effect", "toon_glow"},
                          .depth_test = gl::DepthTest::kGreaterOrEqual,
                          .writes_depth = false,
                          .blend = pixel ? gl::Blend::kReplace : gl::Blend::kOver};
    if (pixel) pipeline.shader.defines.emplace_back("HARD");
    cell.effects.DrawGlowUpTo(pass, nearness, [&](const std::vector<std::string>& defines) {
      Use(pass, cell, WithDefines(pipeline, defines), UniformsOf(sky_),
          ToonGlowUniforms{pixel && pixel->dithers ? kLeastDitheredAlphas : kLeastAlphas});
    });
  }

  void DrawTranslucent(gl::Pass& pass, Cell& cell) {
    for (const PlacedActor& placed : cell.actors) {
      if (!placed.is_translucent()) continue;
      DrawGlowUpTo(pass, cell, glm::dot(placed.actor.position + glm::vec3(0, 0, 1), to_viewer_));
      // Its depth is drawn first, so that only its nearest surface shows.
      DrawActor(pass, cell, placed, {.writes_color = false, .blend = gl::Blend::kOver});
      DrawActor(pass, cell, placed, {.blend = gl::Blend::kOver});
    }
    DrawGlowUpTo(pass, cell, INFINITY);
    DrawSheets<Plane::kBillboard>(pass, cell);
  }

  gl::Device& device_;
  std::vector<Panel> panels_;
  glm::ivec2 grid_;
  glm::ivec2 size_;
  double fps_;
  StageOptions options_;
  glm::vec4 background_;
  DepthRange depth_range_ = StageDepthsOf(options_.projection);
  glm::vec3 to_viewer_ = options_.projection.TowardsViewer();
  Sky sky_ = StageSkyAt(options_.hour);
  std::optional<StageGround> ground_;
  gl::Texture picture_{"toon", gl::Format::kRgba32Float, size_};
  // The colour in which each solid pixel would be outlined, and for pixel art the same for glow.
  gl::Texture inks_{"toon inks", gl::Format::kRgba8, size_};
  gl::Texture glow_inks_;
  gl::Texture depths_{"toon depths", gl::Format::kDepth, size_};
  PoseCache poses_;
  SheetRenderer sheets_;
};

}  // namespace

DepthRange StageDepthsOf(const Projection& projection) {
  // The cleared depth is the ground, just below height 0. A level view has no such ground, and is cleared to
  // a backdrop far behind.
  return {.base_height = projection.HeightGivesPosition() ? -0.01 : -128, .span = 1024, .base_depth = 0.125};
}

std::unique_ptr<Movie> NewToonMovie(gl::Device& device, std::vector<Panel> panels, glm::ivec2 grid,
                                    const Screen& screen, const StageOptions& options) {
  return std::make_unique<ToonMovie>(device, std::move(panels), grid, screen, options);
}

}  // namespace kiln
