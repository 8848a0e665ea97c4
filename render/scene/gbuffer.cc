#include "render/scene/gbuffer.h"

#include <fmt/core.h>
#include <glad/gl.h>
#include <glm/vec4.hpp>

#include "render/gl/pass.h"
#include "render/gl/resources.h"

namespace kiln {
namespace {

constexpr int kBackdropMargin = 64;

// One fetch brings all that the renderer needs of a texel: its height rides in two spare alphas.
using AtlasTexel = std::array<Rgba, 4>;

Grid<AtlasTexel> AtlasPart(const Cel& cel) {
  Grid<AtlasTexel> part(cel.window.width, cel.window.height);
  for (int y = 0; y < part.height; ++y) {
    for (int x = 0; x < part.width; ++x) {
      const SpriteTexel& texel = cel.at(x, y);
      AtlasTexel& packed = part.at(x, y) = {texel.albedo, texel.normal, texel.material, texel.emissive};
      packed[1].a = texel.height >> 8;
      packed[2].a = texel.height & 0xFF;
      packed[3].a = 0;
    }
  }
  return part;
}

// A rectangle for each piece, with the attributes of shaders/scene_sprite.vert.
class Batch {
 public:
  explicit Batch(const Rect& view) : view_(view) {}

  // `id` is its sprite's, or 0 for ground.
  void Add(const Piece& piece, int id) {
    const Rect window = piece.Window();
    if (!Overlap(window, view_)) return;
    const Sprite& sprite = *piece.cel->sprite;
    const glm::ivec2 corner(window.x - view_.x, window.y - view_.y);
    const auto first = static_cast<uint32_t>(corners_.size());
    for (const uint32_t index : {0, 1, 2, 2, 1, 3}) indices_.push_back(first + index);
    for (int i = 0; i < 4; ++i) {
      corners_.emplace_back(corner.x + (i % 2 == 0 ? 0 : window.width),
                            corner.y + (i < 2 ? 0 : window.height));
    }
    placings_.insert(placings_.end(), 4,
                     glm::vec4(piece.cel->in_atlas - corner, piece.z, sprite.height_range));
    looks_.insert(looks_.end(), 4,
                  glm::vec4(piece.emits ? sprite.emissive_scale : 0, id, piece.ragged, piece.neighbours));
  }

  void Draw() const {
    if (indices_.empty()) return;
    gl::VertexArray vertices("sprites", indices_);
    vertices.SetAttribute(0, corners_);
    vertices.SetAttribute(1, placings_);
    vertices.SetAttribute(2, looks_);
    vertices.Draw();
  }

 private:
  Rect view_;
  std::vector<uint32_t> indices_;
  std::vector<glm::vec2> corners_;
  std::vector<glm::vec4> placings_;
  std::vector<glm::vec4> looks_;
};

}  // namespace

GBuffer::Target::Target(glm::ivec2 size)
    : textures{gl::Texture("scene surfaces", GL_RGBA32UI, size.x, size.y),
               gl::Texture("scene positions", GL_RGBA32F, size.x, size.y),
               gl::Texture("scene depths", GL_DEPTH_COMPONENT32F, size.x, size.y)},
      framebuffer("G-buffer", std::span(textures).first(2), textures[2]) {}

GBuffer::GBuffer(const Cels& cels, const Director& director, glm::ivec2 size)
    : director_(&director),
      projection_(cels.all().front().sprite->projection),
      atlas_("sprite atlas", GL_RGBA32UI, cels.atlas_size().x, cels.atlas_size().y),
      frame_(size),
      backdrop_(size + 2 * kBackdropMargin) {
  for (const Cel& cel : cels.all()) {
    ids_.try_emplace(cel.sprite, 1 + ids_.size() % 0xFFFF);
    if (cel.window.width > 0)
      atlas_.Upload(AtlasPart(cel), GL_RGBA_INTEGER, GL_UNSIGNED_INT, {cel.in_atlas, 0});
  }
}

absl::StatusOr<GBuffer> GBuffer::Create(gl::Device& device, const Cels& cels, const Director& director,
                                        glm::ivec2 size) {
  // All of OpenGL 4.5 offers this much.
  constexpr int kMaxSide = 16'384;
  const glm::ivec2 atlas_size = cels.atlas_size();
  if (std::max(atlas_size.x, atlas_size.y) > kMaxSide) {
    return absl::OutOfRangeError(
        fmt::format("its sprites need a texture of {}x{}, and the limit is {} a side", atlas_size.x,
                    atlas_size.y, kMaxSide));
  }
  GBuffer buffer(cels, director, size);
  const gl::Framebuffer& target = buffer.frame_.framebuffer;
  KILN_ASSIGN_OR_RETURN(buffer.plain_, device.resources().GetProgram("scene_sprite", {}, target));
  KILN_ASSIGN_OR_RETURN(buffer.ragged_, device.resources().GetProgram("scene_sprite", {"RAGGED"}, target));
  return buffer;
}

void GBuffer::SetView(const gl::Program& program, const Rect& view) const {
  program.Set("projection",
              glm::vec3(projection_.tile_width, projection_.tile_height, projection_.px_per_unit));
  program.Set("view", glm::vec4(view.x, view.y, view.width, view.height));
  program.Set("heights", glm::vec2(director_->heights()));
}

void GBuffer::Draw(const Moment& moment) {
  const Rect& view = moment.view;
  if (Intersection(view, backdrop_view_) != view) DrawBackdrop(moment);
  for (size_t i = 0; i < frame_.textures.size(); ++i) {
    glCopyImageSubData(backdrop_.textures[i].id(), GL_TEXTURE_2D, 0, view.x - backdrop_view_.x,
                       view.y - backdrop_view_.y, 0, frame_.textures[i].id(), GL_TEXTURE_2D, 0, 0, 0, 0,
                       view.width, view.height, 1);
  }
  gl::BeginPass(frame_.framebuffer, {view.width, view.height});
  glEnable(GL_DEPTH_TEST);
  DrawPieces(moment, view, /*still=*/false);
}

void GBuffer::DrawBackdrop(const Moment& moment) {
  const glm::ivec2 size = backdrop_.textures[0].size();
  backdrop_view_ = {moment.view.x - kBackdropMargin, moment.view.y - kBackdropMargin, size.x, size.y};
  glClearTexImage(backdrop_.textures[0].id(), 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, nullptr);
  glClearTexImage(backdrop_.textures[1].id(), 0, GL_RGBA, GL_FLOAT, nullptr);
  gl::BeginIntegerPass(backdrop_.framebuffer, size, backdrop_.textures[2]);
  DrawPieces(moment, backdrop_view_, /*still=*/true);
}

void GBuffer::DrawPieces(const Moment& moment, const Rect& view, bool still) const {
  Batch cells(view);
  Batch edges(view);
  Batch sprites(view);
  if (director_->ground_is_still() == still) {
    for (const Piece& piece : director_->Ground(moment.seconds, view))
      (piece.ragged > 0 ? edges : cells).Add(piece, /*id=*/0);
  }
  // Of two texels at one height the later wins, so no sprite may come before the ground.
  for (const Piece& piece : moment.sprites) {
    if ((piece.is_still && director_->ground_is_still()) == still)
      sprites.Add(piece, ids_.at(piece.cel->sprite));
  }
  gl::BindTextures({&atlas_});
  for (const auto& [batch, program] : {std::pair(&cells, plain_), {&edges, ragged_}, {&sprites, plain_}}) {
    glUseProgram(program->id());
    SetView(*program, view);
    batch->Draw();
  }
}

}  // namespace kiln
