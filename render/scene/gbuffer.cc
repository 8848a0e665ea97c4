#include "render/scene/gbuffer.h"

#include <glm/vec4.hpp>

#include <array>

#include "render/core/mesh.h"
#include "shaders/uniforms.h"

namespace kiln {
namespace {

constexpr int kBackdropMargin = 64;

// A texel holds all that the renderer needs, for one fetch. Its height is kept in two spare alphas.
using AtlasTexel = std::array<Rgba, 4>;

Grid<AtlasTexel> AtlasPart(const Cel& cel) {
  return GridOf(cel.window.size(), [&](int x, int y) {
    const SpriteTexel& texel = cel.at(x, y);
    AtlasTexel packed = {texel.albedo, texel.normal, texel.material, texel.emissive};
    packed[1].a = texel.height >> 8;
    packed[2].a = texel.height & 0xFF;
    packed[3].a = 0;
    return packed;
  });
}

// Collects a rectangle for each instance, with the attributes of shaders/scene_sprite.vert.
class Batch {
 public:
  explicit Batch(const Rect& view) : view_(view) {}

  // `id` is the sprite's id, or 0 for ground.
  void Add(const SpriteInstance& instance, int id) {
    const Rect window = instance.Window();
    if (!Overlap(window, view_)) return;
    const Sprite& sprite = *instance.cel->sprite;
    const glm::ivec2 corner = window.corner() - view_.corner();
    const auto first = static_cast<uint32_t>(corners_.size());
    for (const uint32_t index : gl::kQuadIndices) indices_.push_back(first + index);
    for (int i = 0; i < 4; ++i) corners_.emplace_back(corner + window.size() * glm::ivec2(i % 2, i / 2), 0);
    placings_.insert(placings_.end(), 4,
                     glm::vec4(instance.cel->in_atlas - corner, instance.z, sprite.height_range));
    looks_.insert(
        looks_.end(), 4,
        glm::vec4(instance.emits ? sprite.emissive_scale : 0, id, instance.ragged, instance.neighbours));
  }

  bool empty() const { return indices_.empty(); }

  DrawableMesh Upload() const {
    return {"sprites", {.indices = indices_, .positions = corners_, .custom = {placings_, looks_}}};
  }

 private:
  Rect view_;
  std::vector<uint32_t> indices_;
  std::vector<glm::vec3> corners_;
  std::vector<glm::vec4> placings_;
  std::vector<glm::vec4> looks_;
};

}  // namespace

GBuffer::Layers::Layers(glm::ivec2 size)
    : surfaces("scene surfaces", gl::Format::kRgba32Uint, size),
      emissions("scene emissions", gl::Format::kRgba16Float, size),
      depths("scene depths", gl::Format::kDepth, size) {}

GBuffer::GBuffer(gl::Device& device, const Cels& cels, const SceneAnimator& animator, glm::ivec2 size)
    : device_(&device),
      animator_(&animator),
      atlas_("sprite atlas", gl::Format::kRgba32Uint, cels.atlas_size()),
      frame_(size),
      backdrop_(size + 2 * kBackdropMargin) {
  for (const Cel& cel : cels.all()) {
    ids_.try_emplace(cel.sprite, 1 + ids_.size() % 0xFFFF);
    if (cel.window.width > 0) atlas_.Upload(AtlasPart(cel), {cel.in_atlas, 0});
  }
}

void GBuffer::Draw(const SceneState& state) {
  const Rect& view = state.view;
  if (Intersection(view, backdrop_view_) != view) {
    backdrop_view_ = Rect::At(view.corner() - kBackdropMargin, backdrop_.surfaces.size());
    DrawInstances(state, backdrop_view_, /*still=*/true);
  }
  const glm::ivec2 corner = view.corner() - backdrop_view_.corner();
  for (const auto layer : {&Layers::surfaces, &Layers::emissions, &Layers::depths})
    (frame_.*layer).CopyFrom(backdrop_.*layer, corner, {0, 0, view.width, view.height});
  DrawInstances(state, view, /*still=*/false);
}

void GBuffer::DrawInstances(const SceneState& state, const Rect& view, bool still) const {
  Batch cells(view);
  Batch edges(view);
  Batch sprites(view);
  if (animator_->ground_is_still() == still) {
    for (const SpriteInstance& instance : animator_->Ground(state.seconds, view))
      (instance.ragged > 0 ? edges : cells).Add(instance, /*id=*/0);
  }
  // Of two texels at one height the later wins, so no sprite may come before the ground.
  for (const SpriteInstance& instance : state.sprites) {
    if ((instance.is_still && animator_->ground_is_still()) == still)
      sprites.Add(instance, ids_.at(instance.cel->sprite));
  }
  const Layers& layers = still ? backdrop_ : frame_;
  gl::Targets targets{.colors = {&layers.surfaces, &layers.emissions}, .depth = &layers.depths};
  if (still) targets.clear_color = glm::vec4(0);
  if (still) targets.clear_depth = 0;
  gl::Pass pass(*device_, targets);
  pass.Bind({&atlas_});
  for (const Batch* batch : {&cells, &edges, &sprites}) {
    // NVIDIA compiles a program again if it was first used with no vertices.
    if (batch->empty()) continue;
    gl::Pipeline pipeline{{"scene_sprite", "scene_sprite"}, gl::DepthTest::kGreaterOrEqual};
    if (batch == &edges) pipeline.shader.defines = {"RAGGED"};
    pass.Use(pipeline, animator_->CameraOf(view).Uniforms());
    batch->Upload().Draw(pass);
  }
}

}  // namespace kiln
