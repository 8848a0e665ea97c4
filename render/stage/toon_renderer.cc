#include "render/stage/toon_renderer.h"

#include <glad/gl.h>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

#include "image/color.h"
#include "render/gl/device.h"
#include "render/gl/pass.h"
#include "render/gl/resources.h"
#include "render/sheets/sheet_renderer.h"
#include "render/stage/character.h"
#include "render/stage/meadow.h"
#include "render/stage/sky.h"
#include "render/stage/toon_meshes.h"

namespace kiln {
namespace {

// These are as in shaders/toon.glsl.
constexpr float kGroundDepth = 0.125F;
constexpr double kDepthPerTile = 1.0 / 1024;

enum Shader { kModel, kTextured, kSolid, kGlow, kShadow, kPool, kOutline, kShaderCount };

struct PlacedActor {
  bool is_ghost() const { return actor->tint.alpha < 1; }

  const Actor* actor;
  const PoseCache::Pose* pose;
  glm::mat4 to_game;
};

// A tableau, ready to draw.
struct Prepared {
  const Tableau* tableau;
  // Where the game's origin lands in the picture.
  glm::vec2 origin;
  // From the picture to the ground's textures.
  glm::ivec2 to_ground;
  // From far to near.
  std::vector<PlacedActor> actors;
  std::optional<gl::VertexArray> solid;
};

glm::mat4 ToGame(const Actor& actor) {
  const glm::vec3 front(actor.facing, 0);
  glm::mat4 matrix(glm::mat3(glm::vec3(front.y, -front.x, 0), glm::vec3(0, 0, 1), front));
  matrix[3] = {actor.position, 1};
  return matrix * glm::mat4(actor.character->placement());
}

Box BoundsOf(const PlacedActor& placed) {
  const Box& own = placed.pose->bounds;
  Box box;
  for (int i = 0; i < 8; ++i) {
    box.Include(placed.to_game * glm::vec4(glm::mix(own.low, own.high, glm::bvec3(i & 1, i & 2, i & 4)), 1));
  }
  return box;
}

// Software rendering pays for each triangle, however small.
void DrawPart(const PlacedActor& placed, const PoseCache::Part& part) {
  if (placed.actor->character->is_closed() || part.material.culls_back_faces) glEnable(GL_CULL_FACE);
  part.vertices.Draw();
  glDisable(GL_CULL_FACE);
}

Box BoundsOf(const TonedMesh& mesh) {
  Box box;
  for (const glm::vec3& position : mesh.positions) box.Include(position);
  return box;
}

ToonLight LightAt(double hour) {
  const Sky sky = SkyAt(hour, {.noon_degrees = 52, .turn_degrees = 25});
  // Night is lifted a little, so that figures can be made out between flashes.
  return {sky.to_sun, sky.sunlight, 1.05F * sky.skylight + glm::vec3(0.05F, 0.055F, 0.075F)};
}

class Renderer : public ToonRenderer {
 public:
  Renderer(gl::Device& device, const Screen& screen, const Setting& setting)
      : resources_(device.resources()),
        size_(screen.size),
        projection_(setting.projection),
        light_(LightAt(setting.hour)),
        has_ground_(!screen.transparent && !setting.background),
        background_(screen.transparent ? glm::vec4(0)
                                       : glm::vec4(setting.background.value_or(glm::vec3(0)), 1)),
        colors_{gl::Texture("toon", GL_RGBA32F, size_.x, size_.y),
                gl::Texture("toon ink", GL_RGBA8, size_.x, size_.y)},
        depths_("toon depths", GL_DEPTH_COMPONENT32F, size_.x, size_.y),
        flat_target_("toon", std::span(colors_).first(1)),
        deep_target_("toon with depth", std::span(colors_).first(1), depths_),
        solid_target_("toon solids", colors_, depths_) {}

  absl::Status Open(gl::Device& device, glm::ivec2 cell_size) {
    KILN_ASSIGN_OR_RETURN(sheets_, SheetRenderer::Create(device));
    const std::array<std::vector<std::string>, kShaderCount> features = {
        {{"MODEL"}, {"MODEL", "TEXTURED"}, {"SOLID"}, {"GLOW"}, {"SHADOW"}, {"POOL"}, {"OUTLINE"}}};
    for (int i = 0; i < kShaderCount; ++i) {
      KILN_ASSIGN_OR_RETURN(programs_[i], resources_.GetProgram(i <= kSolid    ? "toon_solid"
                                                                : i <= kShadow ? "toon_flat"
                                                                               : "toon_patch",
                                                                features[i]));
    }
    if (has_ground_) LayGround(cell_size + 2 * kMaxKick);
    gl::BeginPass(flat_target_, size_);
    glClearNamedFramebufferfv(flat_target_.id(), GL_COLOR, 0, &background_.x);
    return absl::OkStatus();
  }

  const gl::Texture& Draw(std::span<const Tableau> tableaux) override {
    poses_.Trim();
    std::vector<Prepared> all;
    for (const Tableau& tableau : tableaux) all.push_back(Prepare(tableau));
    gl::BeginPass(flat_target_, size_);
    if (has_ground_) {
      for (const Prepared& one : all) CopyGround(one);
      for (const Prepared& one : all) ShadeGround(one);
    } else {
      glClearNamedFramebufferfv(flat_target_.id(), GL_COLOR, 0, &background_.x);
    }
    gl::BeginPass(solid_target_, size_, kGroundDepth);
    for (const Prepared& one : all) DrawSolids(one);
    gl::BeginPass(deep_target_, size_);
    for (const Prepared& one : all) DrawSheets(one, Plane::kGround);
    gl::BeginPass(flat_target_, size_);
    for (const Prepared& one : all) DrawOutlines(one);
    gl::BeginPass(deep_target_, size_);
    for (const Prepared& one : all) DrawTranslucent(one);
    glDisable(GL_SCISSOR_TEST);
    for (const Prepared& one : all) DrawSheets(one, Plane::kBillboard);
    return colors_[0];
  }

 private:
  void LayGround(glm::ivec2 size) {
    const Image meadow = PaintMeadow(size, static_cast<float>(projection_.px_per_unit));
    Grid<glm::vec4> lit(size.x, size.y);
    for (size_t i = 0; i < lit.cells.size(); ++i)
      lit.cells[i] = {DecodeSrgb(meadow.cells[i]) * light_.daylight(), 1};
    lit_ground_ = gl::Texture("lit ground", GL_RGBA32F, size.x, size.y);
    lit_ground_.Upload(lit, GL_RGBA, GL_FLOAT);
  }

  Prepared Prepare(const Tableau& tableau) {
    const Rect& cell = tableau.cell;
    const glm::ivec2 middle = glm::ivec2(cell.x + cell.width / 2, cell.y + cell.height / 2) +
                              glm::clamp(tableau.kick, -kMaxKick, kMaxKick);
    Prepared prepared{.tableau = &tableau,
                      .origin = glm::dvec2(middle) - glm::round(projection_.ToScreen(tableau.focus)),
                      .to_ground = lit_ground_.size() / 2 - middle,
                      .solid = UploadSolid(tableau.sketch.solid)};
    for (const Actor& actor : tableau.actors)
      prepared.actors.push_back({&actor, &poses_.Of(actor), ToGame(actor)});
    std::stable_sort(prepared.actors.begin(), prepared.actors.end(),
                     [](const PlacedActor& a, const PlacedActor& b) {
                       return NearnessOf(a.actor->position) < NearnessOf(b.actor->position);
                     });
    return prepared;
  }

  // Sets the uniforms of shaders/toon.glsl, and keeps drawing within the cell.
  const gl::Program& Use(Shader shader, const Prepared& one) const {
    const gl::Program& program = *programs_[shader];
    const Rect& cell = one.tableau->cell;
    glEnable(GL_SCISSOR_TEST);
    glScissor(cell.x, cell.y, cell.width, cell.height);
    glUseProgram(program.id());
    program.Set("view", glm::vec4(one.origin, size_));
    program.Set("texels_per_tile", static_cast<float>(projection_.px_per_unit));
    program.Set("to_ground", glm::vec2(one.to_ground));
    light_.SetOn(program);
    return program;
  }

  // The part of the picture that a box may cover, and a texel more.
  void DrawPatch(const gl::Program& program, const Box& box, const Prepared& one) const {
    const glm::dvec2 low(projection_.ToScreen({box.low.x, box.high.y, 0}).x,
                         projection_.ToScreen({box.low.x, box.low.y, box.high.z}).y);
    const glm::dvec2 high(projection_.ToScreen({box.high.x, box.low.y, 0}).x,
                          projection_.ToScreen({box.high.x, box.high.y, box.low.z}).y);
    program.Set("corners",
                glm::vec4(glm::vec2(low) + one.origin - 2.0F, glm::vec2(high) + one.origin + 2.0F));
    quad_.Draw();
  }

  void CopyGround(const Prepared& one) const {
    const Rect& cell = one.tableau->cell;
    glCopyImageSubData(lit_ground_.id(), GL_TEXTURE_2D, 0, cell.x + one.to_ground.x, cell.y + one.to_ground.y,
                       0, colors_[0].id(), GL_TEXTURE_2D, 0, cell.x, cell.y, 0, cell.width, cell.height, 1);
  }

  // Shadows are the meshes themselves, flattened along the sun's rays.
  void ShadeGround(const Prepared& one) const {
    gl::BindTextures({&lit_ground_});
    glDisable(GL_BLEND);
    const gl::Program& shadow = Use(kShadow, one);
    for (const PlacedActor& placed : one.actors) {
      if (placed.actor->tint.alpha < 0.6F) continue;
      shadow.Set("to_game", placed.to_game);
      for (const PoseCache::Part& part : placed.pose->parts) DrawPart(placed, part);
    }
    shadow.Set("to_game", glm::mat4(1));
    if (one.solid) one.solid->Draw();

    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    const gl::Program& pool = Use(kPool, one);
    for (const PointLight& light : one.tableau->sketch.lights) {
      pool.Set("light", glm::vec4(light.position, 1 / light.range));
      pool.Set("tint", glm::vec4(light.color, light.level));
      // Its faintest step ends short of its range.
      const float reach = light.range * std::max(1 - std::sqrt(0.06F / light.level), 0.0F);
      const glm::vec2 middle =
          glm::vec2(projection_.ToScreen({light.position.x, light.position.y, 0})) + one.origin;
      const auto radius =
          static_cast<float>(std::sqrt(std::max(reach * reach - light.position.z * light.position.z, 0.0F)) *
                             projection_.px_per_unit);
      pool.Set("corners", glm::vec4(middle - radius, middle + radius));
      quad_.Draw();
    }
  }

  void DrawActor(const PlacedActor& placed, const Prepared& one) {
    const Tint& tint = placed.actor->tint;
    for (const PoseCache::Part& part : placed.pose->parts) {
      const Material& material = part.material;
      const TextureMap& map = material.maps[kBaseMap];
      const gl::Program& program = Use(map.image ? kTextured : kModel, one);
      if (map.image) {
        gl::BindTextures({&resources_.GetTexture(
            map.image, material.Cutoff() ? TextureUse::kCutOut : TextureUse::kColor)});
        glBindSampler(0, resources_.GetSampler(map.sampling).id());
      }
      SetLights(program, one.tableau->sketch.lights, BoundsOf(placed));
      program.Set("to_game", placed.to_game);
      program.Set("tint", glm::vec4(tint.color, tint.amount));
      program.Set("look", glm::vec3(tint.emission, tint.alpha, material.Cutoff().value_or(0)));
      const bool glows_all_over = !material.maps[kEmissiveMap].image && !material.unlit;
      program.Set("emissive", glows_all_over ? material.emissive * material.emissive_strength : glm::vec3(0));
      DrawPart(placed, part);
    }
  }

  void DrawSolids(const Prepared& one) {
    for (const PlacedActor& placed : one.actors) {
      if (!placed.is_ghost()) DrawActor(placed, one);
    }
    if (!one.solid) return;
    SetLights(Use(kSolid, one), one.tableau->sketch.lights, BoundsOf(one.tableau->sketch.solid));
    one.solid->Draw();
  }

  void DrawSheets(const Prepared& one, Plane plane) {
    sheets_->Draw(one.tableau->sheets, plane,
                  {.picture_size = size_,
                   .cell = one.tableau->cell,
                   .origin = one.origin,
                   .projection = projection_,
                   .depth_of_height = {kGroundDepth + 0.01 * kDepthPerTile, kDepthPerTile},
                   .light = light_,
                   .lamps = one.tableau->sketch.lights});
  }

  void DrawOutlines(const Prepared& one) const {
    gl::BindTextures({&colors_[1], &depths_});
    const gl::Program& program = Use(kOutline, one);
    const Rect& cell = one.tableau->cell;
    program.Set("cell", glm::vec4(cell.x, cell.y, cell.right() - 1, cell.bottom() - 1));
    for (const PlacedActor& placed : one.actors) DrawPatch(program, BoundsOf(placed), one);
    if (one.solid) DrawPatch(program, BoundsOf(one.tableau->sketch.solid), one);
  }

  void DrawTranslucent(const Prepared& one) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    SortedGlow glow(one.tableau->sketch);
    const auto draw_glow = [&](float nearness) {
      Use(kGlow, one);
      glDepthMask(GL_FALSE);
      glow.DrawUpTo(nearness);
      glDepthMask(GL_TRUE);
    };
    for (const PlacedActor& placed : one.actors) {
      if (!placed.is_ghost()) continue;
      draw_glow(NearnessOf(placed.actor->position + glm::vec3(0, 0, 1)));
      // Depth first, so that only its nearest surface shows.
      for (const GLboolean colored : {GL_FALSE, GL_TRUE}) {
        glColorMask(colored, colored, colored, colored);
        DrawActor(placed, one);
      }
    }
    draw_glow(INFINITY);
  }

  gl::Resources& resources_;
  glm::ivec2 size_;
  Projection projection_;
  ToonLight light_;
  bool has_ground_;
  glm::vec4 background_;
  // The picture, and the colour in which each solid pixel would be outlined.
  std::array<gl::Texture, 2> colors_;
  gl::Texture depths_;
  gl::Texture lit_ground_;
  gl::Framebuffer flat_target_;
  gl::Framebuffer deep_target_;
  gl::Framebuffer solid_target_;
  gl::VertexArray quad_{"patch", std::array<uint32_t, 6>{0, 1, 2, 2, 1, 3}};
  std::array<const gl::Program*, kShaderCount> programs_{};
  PoseCache poses_;
  std::optional<SheetRenderer> sheets_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ToonRenderer>> ToonRenderer::Create(gl::Device& device, const Screen& screen,
                                                                   glm::ivec2 cell_size,
                                                                   const Setting& setting) {
  auto renderer = std::make_unique<Renderer>(device, screen, setting);
  KILN_RETURN_IF_ERROR(renderer->Open(device, cell_size));
  return renderer;
}

}  // namespace kiln
