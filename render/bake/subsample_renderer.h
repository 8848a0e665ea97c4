#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <optional>
#include <vector>

#include "render/bake/glass.h"
#include "render/bake/peel.h"
#include "render/bake/reduce.h"
#include "render/bake/subsamples.h"
#include "render/core/camera.h"
#include "render/core/mesh.h"

namespace kiln {

// Draws a surface, from the front and from the opposite side, into arrays of subsamples. Both sides share one
// camera, and the back keeps the farthest surface instead of the nearest, so their rays cannot differ.
class SubsampleRenderer {
 public:
  struct View {
    const Camera& camera;
    // The model is placed first, and then turned. Only the turn applies to normals.
    glm::dmat4 placement{1};
    glm::dmat3 turn{1};
  };

  // What the pixel style asks for besides. The surface must have its owners.
  struct PixelExtras {
    // SubsampleTags::pinned_region, for each material.
    std::vector<int> pinned_regions;
    // The size of a texel in the surface's own units. Triangles that are much thinner are also drawn as
    // lines, so that a string cannot slip between two subsamples.
    double texel_size = 0;
  };

  // Emission is written as a share of `emissive_scale`. No window may need more than `capacity` subsamples
  // across or down. With `peel`, the back is where a ray leaves its first solid, and not its last. The device
  // and the surface must outlive the renderer.
  SubsampleRenderer(gl::Device& device, const Surface& surface, float emissive_scale, glm::ivec2 capacity,
                    bool peel, std::optional<PixelExtras> extras = {});

  // Fills `out`, whose window and factor the caller sets. Errors are left for Device::CheckHealth.
  void Render(const View& view, Subsamples& out);
  // Is like Render, but returns each texel's sums. It fills `subsamples` only if the device cannot sum them.
  Grid<TexelSums> RenderSums(const View& view, Subsamples& subsamples);
  // Returns only the depths of the nearest solid surfaces, which are 0 where there is none.
  Grid<float> RenderDepths(const View& view, glm::ivec2 size);
  // Adds an offset to the vertices of each bone, in place of any earlier one.
  void MoveBones(std::span<const glm::vec3> offsets);

 private:
  // Glass is drawn apart from everything else, and then laid over it.
  enum class Layer { kSolid, kGlass };

  struct Batch {
    const Part* part;
    const Material* material;
    Glazing glazing;
    std::vector<float> shells;
    // The triangles' indices and then the lines'. It is empty if there are no lines.
    std::vector<uint32_t> indices_with_lines;
    std::optional<DrawableMesh> mesh;
    std::optional<gl::Shader> front;
    std::optional<gl::Shader> depth;
    // This is unset if its back faces are culled, as it then has no inside for a ray to leave.
    std::optional<gl::Shader> back;
    // This is unset if it has no glass.
    std::optional<gl::Shader> filter;
  };

  void AddBatch(const Part& part, const Material& material, const Glazing& glazing,
                std::vector<float> shells);
  void Upload(Batch& batch, const std::vector<glm::vec3>& positions);
  // Draws each batch of the layer that has that shader, with the pipeline's other state.
  void DrawAll(gl::Pass& pass, std::optional<gl::Shader> Batch::*shader, gl::Pipeline pipeline,
               const View& view, Layer layer) const;
  void DrawFronts(const View& view, Layer layer, glm::ivec2 size) const;
  // Returns the texture that has the depths.
  const gl::Texture& DrawBacks(const View& view, Layer layer, glm::ivec2 size);
  Peeler::Drawing CrossingsOf(const View& view, Layer layer) const;
  void RenderLayer(const View& view, Layer layer, Subsamples& out);
  // Fills `filters_` from the glass in front of the layer that was drawn last.
  void RenderFilters(const View& view, glm::ivec2 size);

  gl::Device& device_;
  float emissive_scale_;
  std::optional<PixelExtras> extras_;
  std::vector<Batch> batches_;
  gl::Texture surface_;
  std::optional<gl::Texture> emission_;
  std::optional<gl::Texture> tags_;
  gl::Texture front_depth_;
  gl::Texture back_depth_;
  std::optional<Peeler> peeler_;
  std::optional<gl::StorageBuffer> sums_;
  // These are only for a surface that has glass.
  std::optional<gl::Texture> filter_colors_;
  std::vector<GlassFilter> filters_;
  Subsamples glass_;
};

}  // namespace kiln
