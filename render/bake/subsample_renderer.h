#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <optional>
#include <vector>

#include "render/bake/glass.h"
#include "render/bake/peel.h"
#include "render/bake/subsamples.h"
#include "render/geometry/surface.h"
#include "render/gl/device.h"
#include "render/gl/objects.h"

namespace kiln {

// Draws a surface, from the front and from the opposite side, into arrays of subsamples.
class SubsampleRenderer {
 public:
  struct View {
    glm::mat4 model_to_clip;
    // For normals.
    glm::mat3 model_to_game;
    glm::vec3 towards_viewer;
  };

  // Emission is written as a share of `emissive_scale`. No window may need more than `capacity` subsamples
  // across or down. With `peel`, the back is the first solid's, not the opposite camera's. The device and the
  // surface must outlive the renderer.
  static absl::StatusOr<SubsampleRenderer> Create(gl::Device& device, const Surface& surface,
                                                  float emissive_scale, glm::ivec2 capacity, bool peel);

  // Fills `out`, whose window and factor the caller sets.
  void Render(const View& view, Subsamples& out);

 private:
  // Glass is drawn apart from everything else, and then laid over it.
  enum class Layer { kSolid, kGlass };

  struct Batch {
    const Material* material;
    Glazing glazing;
    gl::VertexArray vertices;
    const gl::Program* front = nullptr;
    // Null if its back faces are culled, as it then has no inside for a ray to leave.
    const gl::Program* back = nullptr;
    // Null if it has no glass.
    const gl::Program* filter = nullptr;
    std::array<unsigned, kMapCount> textures{};
    std::array<unsigned, kMapCount> samplers{};
  };

  absl::StatusOr<Batch> Upload(gl::Resources& resources, const Part& part, const Material& material,
                               const Glazing& glazing, bool peel) const;
  void Draw(const Batch& batch, const gl::Program& program, const View& view, Layer layer) const;
  void DrawAll(const gl::Program* Batch::*program, unsigned depth_test, unsigned culled_side,
               const View& view, Layer layer) const;
  // Fills the part `area` of `out.back`.
  void Peel(const View& view, Layer layer, const Rect& area, Subsamples& out);
  void RenderLayer(const View& view, Layer layer, Subsamples& out);
  // Fills `filters_` from the glass in front of the layer that was drawn last.
  void RenderFilters(const View& view, glm::ivec2 size);

  float emissive_scale_ = 0;
  std::vector<Batch> batches_;
  std::vector<gl::Texture> colors_;
  gl::Texture front_depth_;
  gl::Texture back_depth_;
  gl::Framebuffer front_;
  gl::Framebuffer back_;
  // These are only for peeling. The buffer holds a count, a row's length, and then the crossings.
  std::optional<gl::Buffer> crossing_buffer_;
  std::optional<gl::Buffer> crossing_copy_;
  uint32_t crossing_capacity_ = 0;
  std::vector<Crossing> crossings_;
  std::vector<bool> closed_shells_;
  // These are only for a surface that has glass.
  std::optional<gl::Texture> filter_colors_;
  gl::Framebuffer filter_;
  std::vector<GlassFilter> filters_;
  Subsamples glass_;
};

}  // namespace kiln
