#include "render/painted/town_renderer.h"

#include <glad/gl.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <map>
#include <numeric>

#include "image/color.h"
#include "render/gl/device.h"
#include "render/gl/pass.h"
#include "render/gl/resources.h"
#include "render/painted/exposure.h"
#include "render/painted/moving_shadows.h"

namespace kiln::painted {
namespace {

// The terrain is culled in strips of this many columns.
constexpr int kStripColumns = 8;
constexpr glm::vec3 kProxyColor(1, 0.93, 0.62);

gl::VertexArray Upload(const Piece& piece, const std::vector<uint32_t>& indices) {
  // A buffer cannot be empty, so nothing becomes a triangle with no area.
  gl::VertexArray array(piece.name, indices.empty() ? std::vector<uint32_t>(3) : indices);
  array.SetAttribute(0, piece.positions);
  array.SetAttribute(1, piece.uvs);
  return array;
}

gl::Sampler SamplerFor(Wrap wrap) {
  gl::Sampler sampler({wrap, wrap});
  // The camera drifts nearer and further, so levels are blended, and a little on the sharp side.
  glSamplerParameteri(sampler.id(), GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glSamplerParameterf(sampler.id(), GL_TEXTURE_LOD_BIAS, -0.6F);
  return sampler;
}

class Renderer : public TownRenderer {
 public:
  Renderer(const Set& set, Image ground_map, const Screen& screen)
      : set_(set),
        town_(set.town),
        screen_(screen),
        shadows_(StillShadows(set)),
        ground_(UploadGround(std::move(ground_map))),
        terrain_(Upload(set.terrain, set.terrain.triangles)),
        samples_(gl::Texture::Multisampled("town samples", GL_RGBA8, screen.size)),
        depths_(gl::Texture::Multisampled("town depths", GL_DEPTH_COMPONENT32F, screen.size)),
        picture_("town", GL_RGBA8, screen.size.x, screen.size.y),
        target_("town samples", {&samples_, 1}, depths_),
        resolved_("town", {&picture_, 1}) {
    for (const Proxy& proxy : set.proxies) cut_outs_.push_back(MeshOf(proxy.piece));
    for (const Piece& row : set.scenery) cut_outs_.push_back(MeshOf(row));
    for (const Piece& water : set.waters) waters_.push_back(MeshOf(ExposedWater(water, set)));
    for (const Piece& card : set.cards) cards_.push_back(MeshOf(card));
  }

  absl::Status Open(gl::Resources& resources) {
    KILN_ASSIGN_OR_RETURN(cut_out_program_, resources.GetProgram("painted", {"CUT_OUT"}));
    KILN_ASSIGN_OR_RETURN(card_program_, resources.GetProgram("painted", {"CARD"}));
    KILN_ASSIGN_OR_RETURN(shadowed_program_, resources.GetProgram("painted", {"SHADOWED"}));
    KILN_ASSIGN_OR_RETURN(plain_program_, resources.GetProgram("painted", {}));
    return absl::OkStatus();
  }

  const gl::Texture& Draw(const View& view, std::span<const Mover> movers, double seconds,
                          double reveal) override {
    MoveShadows(movers);
    to_clip_ = view.ToClip();
    gl::BeginPass(target_, screen_.size, 0);
    const glm::vec4 sky = screen_.transparent ? glm::vec4(0) : glm::vec4(DecodeLinear(town_.sky), 1);
    glClearNamedFramebufferfv(target_.id(), GL_COLOR, 0, &sky[0]);
    // From the front, roughly, so that little is shaded twice.
    Use(*cut_out_program_);
    for (const Mover& mover : movers) DrawMesh(MeshOf(mover.piece));
    const std::span<const Mesh> cut_outs = cut_outs_;
    for (const size_t i : FarToNear(cut_outs.first(set_.proxies.size()), -view.back)) {
      // Off the axis, a solid's back would show beside its front as a ghost of the same paint.
      DrawMesh(cut_outs[i], reveal > 0 ? std::nullopt : std::optional(set_.proxies[i].front_triangles));
    }
    DrawTerrain();
    Use(*cut_out_program_);
    for (const Mesh& row : cut_outs.subspan(set_.proxies.size())) DrawMesh(row);
    DrawWaters(seconds);
    if (reveal > 0) DrawProxies(static_cast<float>(glm::smoothstep(0.0, 0.2, reveal)));
    const glm::ivec2 size = screen_.size;
    glBlitNamedFramebuffer(target_.id(), resolved_.id(), 0, 0, size.x, size.y, 0, 0, size.x, size.y,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
    DrawCards(view);
    return picture_;
  }

 private:
  struct Mesh {
    Wrap wrap;
    const gl::Texture* texture;
    gl::VertexArray triangles;
    glm::vec3 low;
    glm::vec3 high;
  };

  gl::Texture UploadGround(Image map) const {
    if (town_.sun) DarkenGround(map, shadows_.still(), *town_.sun);
    return {"ground map", BuildMipmaps(std::move(map), TextureUse::kColor), false};
  }

  const gl::Texture& TextureOf(const std::shared_ptr<const Image>& picture) {
    const auto [entry, is_new] = textures_.try_emplace(picture);
    if (is_new) entry->second = gl::Texture("painting", BuildMipmaps(*picture, TextureUse::kCutOut), false);
    return entry->second;
  }

  Mesh MeshOf(const Piece& piece) {
    Mesh mesh{piece.wrap, &TextureOf(piece.picture), Upload(piece, piece.triangles), piece.positions[0],
              piece.positions[0]};
    for (const glm::vec3& position : piece.positions) {
      mesh.low = glm::min(mesh.low, position);
      mesh.high = glm::max(mesh.high, position);
    }
    return mesh;
  }

  static std::vector<size_t> FarToNear(std::span<const Mesh> meshes, const glm::vec3& back) {
    std::vector<size_t> order(meshes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](size_t i) { return glm::dot(meshes[i].low + meshes[i].high, back); });
    return order;
  }

  // Whether a box may reach into the picture.
  bool IsSeen(const glm::vec3& low, const glm::vec3& high) const {
    glm::vec4 most_inside(-1);
    for (int i = 0; i < 8; ++i) {
      const glm::vec4 clip = to_clip_ * glm::vec4(glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4)), 1);
      most_inside = glm::max(most_inside, clip.w + glm::vec4(clip.x, -clip.x, clip.y, -clip.y));
    }
    return std::min({most_inside.x, most_inside.y, most_inside.z, most_inside.w}) >= 0;
  }

  void Use(const gl::Program& program) {
    program_ = &program;
    glUseProgram(program.id());
    program.Set("to_clip", to_clip_);
    program.Set("slide", glm::vec2(0));
    program.Set("tint", glm::vec4(1));
  }

  void DrawMesh(const Mesh& mesh, std::optional<int> triangles = std::nullopt) const {
    if (!IsSeen(mesh.low, mesh.high)) return;
    gl::BindTextures({mesh.texture});
    glBindSampler(0, (program_ == card_program_    ? bilinear_
                      : mesh.wrap == Wrap::kRepeat ? repeating_
                                                   : clamping_)
                         .id());
    triangles ? mesh.triangles.Draw(0, *triangles) : mesh.triangles.Draw();
  }

  void MoveShadows(std::span<const Mover> movers) {
    std::vector<Shade> shades;
    for (const Mover& mover : movers) {
      if (mover.casts_shadow) shades.push_back(ShadowOf(mover.piece, set_));
    }
    shadows_.Set(shades);
  }

  void DrawTerrain() {
    shadowed_program_->Set("shadow_color", DecodeLinear(town_.sun.value_or(Sun()).shadow));
    gl::BindTextures({&ground_, &shadows_.texture()});
    glBindSampler(0, clamping_.id());
    glBindSampler(1, bilinear_.id());
    glEnable(GL_CULL_FACE);
    const Heights& heights = set_.heights;
    const glm::ivec2 cells = town_.terrain.segments;
    for (int first = 0; first < cells.x; first += kStripColumns) {
      const int last = std::min(first + kStripColumns, cells.x);
      const glm::dvec2 low = heights.PlaceOf(first, 0);
      const glm::dvec2 high = heights.PlaceOf(last, cells.y);
      if (!IsSeen({low.x, heights.lowest(), low.y}, {high.x, heights.highest(), high.y})) continue;
      Use(shadows_.Reach(1.0 * first / cells.x, 1.0 * last / cells.x) ? *shadowed_program_ : *plain_program_);
      terrain_.Draw(2 * cells.y * first, 2 * cells.y * (last - first));
    }
    glDisable(GL_CULL_FACE);
  }

  void DrawWaters(double seconds) {
    Use(*plain_program_);
    for (size_t i = 0; i < waters_.size(); ++i) {
      const Water& water = town_.waters[i];
      const Image& tile = *set_.waters[i].picture;
      const glm::dvec2 tiles =
          water.drift * seconds / water.repeat * glm::dvec2(1, 1.0 * tile.width / tile.height);
      program_->Set("slide", glm::vec2(glm::fract(-tiles)));
      program_->Set("tint", glm::vec4(DecodeLinear(water.color), 1));
      DrawMesh(waters_[i]);
    }
  }

  // They are large and smooth, so they go on the resolved picture, at a quarter of the cost.
  void DrawCards(const View& view) {
    gl::BeginPass(resolved_, screen_.size);
    glEnable(GL_BLEND);
    Use(*card_program_);
    glBindTextureUnit(2, depths_.id());
    for (const size_t i : FarToNear(cards_, view.back)) {
      const Card& card = town_.cards[i];
      program_->Set("tint", glm::vec4(DecodeLinear(card.color), 1) * static_cast<float>(card.opacity));
      if (card.blend == Blend::kHaze) glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
      // Light falls only on what is there, so a clear sky stays clear.
      if (card.blend == Blend::kAdd) glBlendFuncSeparate(GL_DST_ALPHA, GL_ONE, GL_ZERO, GL_ONE);
      if (card.blend == Blend::kMultiply)
        glBlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
      DrawMesh(cards_[i]);
    }
    glBindTextureUnit(2, 0);
  }

  // A veil over what was cut away, and a line round each face.
  void DrawProxies(float strength) {
    Use(*plain_program_);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl::BindTextures({&TextureOf(white_)});
    // The lines come a little nearer, and the veil goes behind the paint.
    const auto draw_at = [&](float nearer, float alpha) {
      glm::mat4 shifted = to_clip_;
      shifted[3].z *= nearer;
      program_->Set("to_clip", shifted);
      program_->Set("tint", glm::vec4(kProxyColor, 1) * alpha * strength);
    };
    for (size_t i = 0; i < set_.proxies.size(); ++i) {
      const Mesh& mesh = cut_outs_[i];
      if (!IsSeen(mesh.low, mesh.high)) continue;
      const bool is_prop = town_.structures[i].is_prop;
      draw_at(0.9999F, 0.09F);
      if (!is_prop) mesh.triangles.Draw();
      draw_at(1.0005F, is_prop ? 0.3F : 0.85F);
      Upload(set_.proxies[i].piece, set_.proxies[i].piece.edges).DrawLines();
    }
    glDepthMask(GL_TRUE);
  }

  const Set& set_;
  const Town& town_;
  Screen screen_;
  MovingShadows shadows_;
  gl::Texture ground_;
  gl::VertexArray terrain_;
  std::map<std::shared_ptr<const Image>, gl::Texture> textures_;
  std::shared_ptr<const Image> white_ = PictureOfColor({255, 255, 255, 255});
  gl::Sampler repeating_ = SamplerFor(Wrap::kRepeat);
  gl::Sampler clamping_ = SamplerFor(Wrap::kClamp);
  gl::Sampler bilinear_{{.wrap_u = Wrap::kClamp, .wrap_v = Wrap::kClamp, .mipmapped = false}};
  // The proxies, and then the scenery.
  std::vector<Mesh> cut_outs_;
  std::vector<Mesh> waters_;
  std::vector<Mesh> cards_;
  gl::Texture samples_;
  gl::Texture depths_;
  gl::Texture picture_;
  gl::Framebuffer target_;
  gl::Framebuffer resolved_;
  const gl::Program* cut_out_program_ = nullptr;
  const gl::Program* card_program_ = nullptr;
  const gl::Program* shadowed_program_ = nullptr;
  const gl::Program* plain_program_ = nullptr;
  const gl::Program* program_ = nullptr;
  glm::mat4 to_clip_{1};
};

}  // namespace

absl::StatusOr<std::unique_ptr<TownRenderer>> TownRenderer::Create(gl::Device& device, const Set& set,
                                                                   Image ground_map, const Screen& screen) {
  auto renderer = std::make_unique<Renderer>(set, std::move(ground_map), screen);
  KILN_RETURN_IF_ERROR(renderer->Open(device.resources()));
  return renderer;
}

}  // namespace kiln::painted
