#include "render/toon/toon_movie.h"

#include <glm/common.hpp>

#include <algorithm>
#include <numbers>

#include "base/numbers.h"
#include "image/color.h"
#include "render/sheets/sheet_renderer.h"
#include "render/toon/character.h"
#include "render/toon/meadow.h"
#include "render/toon/toon_meshes.h"
#include "shaders/uniforms.h"

namespace kiln {
namespace {

// The ground lies just below height 0, and depth reaches from 128 tiles beneath it to 896 above.
constexpr DepthRange kStageDepths{.base_height = -0.01, .span = 1024, .base_depth = 0.125};
// A stage's shake is limited to this many texels on each axis.
constexpr int kMaxShake = 32;
// This is the first of kLampBandStarts in shaders/toon.glsl.
constexpr float kFaintestBand = 0.06F;
// A character that is fainter than this casts no shadow.
constexpr float kMinShadowAlpha = 0.6F;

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
  // The offset from a pixel to its texel of the lit ground.
  glm::ivec2 to_ground;
  DrawableMesh solid;
  // They are sorted from far to near.
  std::vector<PlacedActor> actors;
  EffectGeometry effects;
  std::vector<SheetQuad> sheets;
};

// Rounds a view's factors to five decimals, as effects do when they stand figures on whole texels.
template <typename Vector>
Vector AsEffectsRound(Vector factors) {
  for (int i = 0; i < Vector::length(); ++i) factors[i] = Rounded(factors[i], 5);
  return factors;
}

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

glm::vec2 PixelOf(const glm::dvec3& point, const Camera& camera) {
  return glm::vec2(camera.projection.ToScreen(point)) - glm::vec2(camera.window.corner());
}

// Covers the part of the picture that a box may cover, and its outline.
void DrawAround(const gl::Pass& pass, const Box& box, const Camera& camera) {
  BoundingBox<glm::vec2> pixels;
  for (const glm::vec3& corner : CornersOf(box)) pixels.Include(PixelOf(corner, camera));
  pass.Set(RectangleUniforms{{pixels.low - 2.0F, pixels.high + 2.0F}});
  pass.DrawRectangle();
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
        projection_(options.projection),
        sky_(StageSkyAt(options.hour)),
        has_ground_(!screen.transparent && !options.background),
        background_(screen.transparent ? glm::vec4(0)
                                       : glm::vec4(options.background.value_or(glm::vec3(0)), 1)) {
    if (has_ground_) LayGround(size_ / grid + 1 + 2 * kMaxShake);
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
      for (const Cell& cell : cells) {
        pass.Scissor(cell.area);
        (this->*draw)(pass, cell);
      }
    };
    if (has_ground_) {
      for (const Cell& cell : cells)
        picture_.CopyFrom(lit_ground_, cell.area.corner() + cell.to_ground, cell.area);
      draw_cells({.colors = {&picture_}}, &ToonMovie::ShadeGround);
    } else {
      const gl::Pass clear(device_, {.colors = {&picture_}, .clear_color = background_});
    }
    draw_cells({.colors = {&picture_, &inks_}, .depth = &depths_, .clear_depth = kStageDepths.base_depth},
               &ToonMovie::DrawSolids);
    draw_cells({.colors = {&picture_}, .depth = &depths_}, &ToonMovie::DrawSheets<Plane::kGround>);
    draw_cells({.colors = {&picture_}}, &ToonMovie::DrawOutlines);
    draw_cells({.colors = {&picture_}, .depth = &depths_}, &ToonMovie::DrawTranslucent);
    return picture_;
  }

  std::vector<Caption> captions() const override {
    std::vector<Caption> captions(panels_.size());
    for (size_t i = 0; i < captions.size(); ++i) captions[i] = {panels_[i].caption, AreaOf(i)};
    return captions;
  }

 private:
  // Cells lie a texel apart.
  Rect AreaOf(size_t index) const {
    const glm::ivec2 place(index % grid_.x, index / grid_.x);
    const glm::ivec2 corner = place * (size_ + 1) / grid_;
    return Rect::At(corner, (place + 1) * (size_ + 1) / grid_ - corner - 1);
  }

  void LayGround(glm::ivec2 size) {
    const auto lit = [&](Rgba albedo) { return glm::vec4(DecodeSrgb(albedo) * sky_.daylight(), 1); };
    lit_ground_ = {"lit ground", gl::Format::kRgba32Float,
                   Transformed(PaintMeadow(size, texels_per_tile_), lit)};
  }

  Cell Prepare(StageFrame stage, const Rect& area) {
    const glm::ivec2 middle = area.middle() + glm::clamp(stage.shake, -kMaxShake, kMaxShake);
    const glm::ivec2 corner = glm::ivec2(glm::round(projection_.ToScreen(stage.focus))) - middle;
    Cell cell{area,
              Camera::Sheared(projection_, Rect::At(corner, size_), kStageDepths),
              lit_ground_.size() / 2 - middle,
              UploadSolid(stage.effects.solid, to_viewer_),
              {},
              std::move(stage.effects),
              std::move(stage.sheets)};
    for (const Actor& actor : stage.actors)
      cell.actors.push_back(Place(actor, poses_.Of(actor, device_.resources())));
    std::ranges::stable_sort(cell.actors, {}, [&](const PlacedActor& placed) {
      return NearnessOf(placed.actor.position, to_viewer_);
    });
    return cell;
  }

  // Uses a pipeline with the cell's camera.
  template <typename... Uniforms>
  void Use(gl::Pass& pass, const Cell& cell, const gl::Pipeline& pipeline,
           const Uniforms&... uniforms) const {
    CameraUniforms camera = cell.camera.Uniforms();
    camera.shear = shear_;
    pass.Use(pipeline, camera, uniforms...);
  }

  // Shadows are the meshes themselves, flattened along the sun's rays.
  void ShadeGround(gl::Pass& pass, const Cell& cell) const {
    const ToonGroundUniforms ground{cell.to_ground, AsEffectsRound(projection_.px_per_unit / tile_size_)};
    const auto draw_shadow = [&](const DrawableMesh& mesh, const glm::mat4& to_game, gl::Cull cull) {
      Use(pass, cell, {.shader = {"toon_shadow", "toon_ground"}, .cull = cull}, UniformsOf(sky_), ground,
          MeshUniforms{to_game});
      mesh.Draw(pass);
    };
    pass.Bind(1, lit_ground_, {{.nearest = true, .mipmapped = false}});
    for (const PlacedActor& placed : cell.actors) {
      if (placed.actor.tint.alpha < kMinShadowAlpha) continue;
      for (const PoseCache::Part& part : placed.pose->parts)
        draw_shadow(part.mesh, placed.to_game, CullOf(placed, part));
    }
    if (!cell.solid.empty()) draw_shadow(cell.solid, glm::mat4(1), gl::Cull::kNone);

    for (const PointLight& light : cell.effects.lights) {
      // The faintest band ends short of the light's range.
      const float reach = light.range * std::max(1 - std::sqrt(kFaintestBand / light.intensity), 0.0F);
      const float radius = std::sqrt(std::max(reach * reach - light.position.z * light.position.z, 0.0F));
      const glm::vec2 middle = PixelOf({light.position.x, light.position.y, 0}, cell.camera);
      const glm::vec2 half_size = texels_per_tile_ * double{radius};
      Use(pass, cell, {.shader = {"rectangle", "toon_ground", {"POOL"}}, .blend = gl::Blend::kAdd},
          UniformsOf(sky_, {&light, 1}), ground, RectangleUniforms{{middle - half_size, middle + half_size}});
      pass.DrawRectangle();
    }
  }

  // `pipeline` says how to blend and write, and the rest of it is filled in.
  void DrawActor(gl::Pass& pass, const Cell& cell, const PlacedActor& placed, gl::Pipeline pipeline) const {
    const Tint& tint = placed.actor.tint;
    const LightUniforms lights = ToonLightUniforms(sky_, cell.effects.lights, placed.bounds);
    pipeline.depth_test = gl::DepthTest::kGreaterOrEqual;
    for (const PoseCache::Part& part : placed.pose->parts) {
      const Material& material = part.material;
      const bool glows_all_over = !material.maps[kEmissiveMap].image && !material.unlit;
      pipeline.shader = {"toon_solid", "toon_solid", {"MODEL"}};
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
    if (cell.solid.empty()) return;
    Use(pass, cell, {{"toon_solid", "toon_solid"}, gl::DepthTest::kGreaterOrEqual},
        ToonLightUniforms(sky_, cell.effects.lights, cell.solid.bounds()));
    cell.solid.Draw(pass);
  }

  template <Plane kPlane>
  void DrawSheets(gl::Pass& pass, const Cell& cell) {
    sheets_.Draw(pass, cell.sheets, kPlane, {cell.camera, cell.area, sky_, cell.effects.lights});
  }

  void DrawOutlines(gl::Pass& pass, const Cell& cell) const {
    const Rect& area = cell.area;
    pass.Bind({&inks_, &depths_});
    Use(pass, cell, {{"rectangle", "toon_outline"}},
        ToonOutlineUniforms{{area.x, area.y, area.right() - 1, area.bottom() - 1}});
    for (const PlacedActor& placed : cell.actors) DrawAround(pass, placed.bounds, cell.camera);
    if (!cell.solid.empty()) DrawAround(pass, cell.solid.bounds(), cell.camera);
  }

  void DrawTranslucent(gl::Pass& pass, const Cell& cell) {
    SortedGlow glow(cell.effects, to_viewer_);
    const auto draw_glow = [&](float nearness) {
      Use(pass, cell,
          {.shader = {"toon_glow", "toon_glow"},
           .depth_test = gl::DepthTest::kGreaterOrEqual,
           .writes_depth = false,
           .blend = gl::Blend::kOver},
          UniformsOf(sky_));
      glow.DrawUpTo(pass, nearness);
    };
    for (const PlacedActor& placed : cell.actors) {
      if (!placed.is_translucent()) continue;
      draw_glow(NearnessOf(placed.actor.position + glm::vec3(0, 0, 1), to_viewer_));
      // Its depth is drawn first, so that only its nearest surface shows.
      DrawActor(pass, cell, placed, {.writes_color = false, .blend = gl::Blend::kOver});
      DrawActor(pass, cell, placed, {.blend = gl::Blend::kOver});
    }
    draw_glow(INFINITY);
    DrawSheets<Plane::kBillboard>(pass, cell);
  }

  gl::Device& device_;
  std::vector<Panel> panels_;
  glm::ivec2 grid_;
  glm::ivec2 size_;
  double fps_;
  Projection projection_;
  glm::dvec2 tile_size_{projection_.tile_width, projection_.tile_height};
  // The length of a tile's side on the ground, when it is laid across the screen and down it.
  glm::dvec2 texels_per_tile_ = tile_size_ / std::numbers::sqrt2;
  glm::vec2 shear_ = AsEffectsRound(tile_size_ / (2 * projection_.px_per_unit));
  glm::vec3 to_viewer_ = AsEffectsRound(projection_.TowardsViewer());
  Sky sky_;
  bool has_ground_;
  glm::vec4 background_;
  gl::Texture picture_{"toon", gl::Format::kRgba32Float, size_};
  // The colour in which each solid pixel would be outlined.
  gl::Texture inks_{"toon inks", gl::Format::kRgba8, size_};
  gl::Texture depths_{"toon depths", gl::Format::kDepth, size_};
  gl::Texture lit_ground_;
  PoseCache poses_;
  SheetRenderer sheets_;
};

}  // namespace

std::unique_ptr<Movie> NewToonMovie(gl::Device& device, std::vector<Panel> panels, glm::ivec2 grid,
                                    const Screen& screen, const StageOptions& options) {
  return std::make_unique<ToonMovie>(device, std::move(panels), grid, screen, options);
}

}  // namespace kiln
