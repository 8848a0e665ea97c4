#include "render/bake/subsample_renderer.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <string>

#include "render/geometry/shells.h"
#include "shaders/uniforms.h"

namespace kiln {
namespace {

// Returns the shader features that a part needs: all with `surface`, or else those that decide its coverage.
std::vector<std::string> Features(const Part& part, const Material& material, const Glazing& glazing,
                                  bool surface) {
  constexpr std::array<const char*, kMapCount> kMapFeatures = {
      "BASE_MAP",     "METAL_ROUGH_MAP",  "NORMAL_MAP",   "EMISSIVE_MAP",
      "SPECULAR_MAP", "TRANSMISSION_MAP", "OCCLUSION_MAP"};
  std::vector<std::string> features;
  if (!surface && !glazing.cutoff && !glazing.has_glass) return features;
  if (surface) features.emplace_back("SURFACE");
  if (surface && material.unlit) features.emplace_back("UNLIT");
  if (glazing.cutoff) features.emplace_back("CUT_OUT");
  if (glazing.has_glass) features.emplace_back("GLAZED");
  if (!part.colors.empty()) features.emplace_back("VERTEX_COLORS");
  for (int slot = 0; slot < kMapCount; ++slot) {
    const bool is_read = surface || glazing.has_glass || slot == kBaseMap;
    if (material.maps[slot].image && is_read) features.emplace_back(kMapFeatures[slot]);
  }
  return features;
}

gl::Shader BakeShader(std::vector<std::string> features, const char* extra = nullptr) {
  if (extra != nullptr) features.emplace_back(extra);
  return {"bake", "bake", std::move(features)};
}

// Returns the ends of the longest edge of each triangle that is long, and thinner than a subsample may be.
std::vector<uint32_t> FindNeedles(const Part& part, float texel_size) {
  constexpr float kMostWidth = 0.25F;
  constexpr float kLeastLength = 3;
  std::vector<uint32_t> ends;
  for (size_t first = 0; first < part.indices.size(); first += 3) {
    const auto index = [&](int corner) { return part.indices[first + corner % 3]; };
    const auto edge = [&](int i) {
      return (part.positions[index(i + 1)] - part.positions[index(i)]) / texel_size;
    };
    const int longest = std::ranges::max({0, 1, 2}, {}, [&](int i) { return glm::dot(edge(i), edge(i)); });
    const float length = glm::length(edge(longest));
    const float twice_area = glm::length(glm::cross(edge(0), edge(1)));
    if (length > kLeastLength && twice_area > 0 && twice_area < kMostWidth * length)
      ends.insert(ends.end(), {index(longest), index(longest + 1)});
  }
  return ends;
}

}  // namespace

SubsampleRenderer::SubsampleRenderer(gl::Device& device, const Surface& surface, float emissive_scale,
                                     glm::ivec2 capacity, bool peel, std::optional<PixelExtras> extras)
    : device_(device),
      emissive_scale_(emissive_scale),
      extras_(std::move(extras)),
      surface_("bake surface", gl::Format::kRgba32Uint, capacity),
      front_depth_("bake front depth", gl::Format::kDepth, capacity),
      back_depth_("bake back depth", gl::Format::kDepth, capacity) {
  if (emissive_scale > 0) emission_.emplace("bake emission", gl::Format::kRgba16, capacity);
  if (extras_) tags_.emplace("bake tags", gl::Format::kRgba8, capacity);
  const std::vector<Glazing> glazings = FindGlazing(surface);
  if (std::ranges::any_of(glazings, &Glazing::has_glass))
    filter_colors_.emplace("bake filter", gl::Format::kRgba16, capacity);
  const Shells shells = peel ? FindShells(surface) : Shells();
  if (peel) peeler_.emplace(device, back_depth_);
  for (size_t i = 0; i < surface.parts.size(); ++i) {
    std::vector<float> numbers;
    for (size_t vertex = 0; peel && vertex < shells.of_vertex[i].size(); ++vertex) {
      const uint32_t shell = shells.of_vertex[i][vertex];
      numbers.push_back(Peeler::AttributeOf(shell, shells.closed[shell]));
    }
    AddBatch(surface.parts[i], surface.materials[surface.parts[i].material], glazings[i], std::move(numbers));
  }
}

void SubsampleRenderer::AddBatch(const Part& part, const Material& material, const Glazing& glazing,
                                 std::vector<float> shells) {
  Batch& batch = batches_.emplace_back(Batch{&part, &material, glazing, std::move(shells)});
  if (extras_ && !material.culls_back_faces) {
    std::vector<uint32_t>& indices = batch.indices_with_lines =
        FindNeedles(part, static_cast<float>(extras_->texel_size));
    if (!indices.empty()) indices.insert(indices.begin(), part.indices.begin(), part.indices.end());
  }
  Upload(batch, part.positions);
  batch.front = BakeShader(Features(part, material, glazing, /*surface=*/true), extras_ ? "TAGGED" : nullptr);
  const std::vector<std::string> shape = Features(part, material, glazing, /*surface=*/false);
  if (!material.culls_back_faces) batch.depth = BakeShader(shape);
  if (!material.culls_back_faces) batch.back = BakeShader(shape, peeler_ ? "CROSSINGS" : nullptr);
  if (glazing.has_glass) batch.filter = BakeShader(shape, "FILTER");
}

void SubsampleRenderer::Upload(Batch& batch, const std::vector<glm::vec3>& positions) {
  const Part& part = *batch.part;
  MeshData data{batch.indices_with_lines.empty() ? part.indices : batch.indices_with_lines,
                positions,
                part.normals,
                part.tangents,
                part.colors,
                {},
                {batch.shells, part.owners}};
  std::ranges::copy(part.uvs, data.uvs.begin());
  batch.mesh.emplace("model part", data);
  for (int slot = 0; slot < kMapCount; ++slot) batch.mesh->AddMap(device_.resources(), *batch.material, slot);
}

void SubsampleRenderer::MoveBones(std::span<const glm::vec3> offsets) {
  for (Batch& batch : batches_) {
    std::vector<glm::vec3> positions = batch.part->positions;
    for (size_t i = 0; i < positions.size(); ++i) positions[i] += offsets[batch.part->owners[i].bone()];
    Upload(batch, positions);
  }
}

void SubsampleRenderer::DrawAll(gl::Pass& pass, std::optional<gl::Shader> Batch::*shader,
                                gl::Pipeline pipeline, const View& view, Layer layer) const {
  const CameraUniforms camera = view.camera.Uniforms(glm::dmat4(view.turn) * view.placement);
  for (const Batch& batch : batches_) {
    const Material& material = *batch.material;
    const bool is_in_layer = layer == Layer::kSolid || batch.glazing.has_glass;
    const bool is_culled = pipeline.cull == gl::Cull::kFront && material.culls_back_faces;
    const auto triangles_end = static_cast<int>(batch.part->indices.size());
    const int first = pipeline.draws_lines ? triangles_end : 0;
    const int count =
        pipeline.draws_lines ? static_cast<int>(batch.indices_with_lines.size()) - first : triangles_end;
    if (!is_in_layer || is_culled || count <= 0 || !(batch.*shader)) continue;
    pipeline.shader = *(batch.*shader);
    const float emission_share = emissive_scale_ > 0 ? material.emissive_strength / emissive_scale_ : 0;
    pass.Use(pipeline, camera,
             BakeUniforms{.model_to_game = view.turn,
                          .base_color = material.base_color,
                          .metal_rough_specular = {material.metallic, material.roughness, material.specular},
                          .emission = material.emissive * emission_share,
                          .normal_scale = material.normal_scale,
                          .alpha_cutoff = batch.glazing.cutoff.value_or(0),
                          .marks = material.tint_rules | (material.vanishes ? Subsample::kVanishes : 0),
                          .pinned_region = extras_ ? extras_->pinned_regions[batch.part->material] : 0,
                          .draws_glass = layer == Layer::kGlass,
                          .glass_by_alpha = batch.glazing.by_alpha,
                          .glass_opacity = kGlassOpacity,
                          .transmission = material.transmission});
    batch.mesh->DrawIndices(pass, first, count);
  }
}

void SubsampleRenderer::DrawFronts(const View& view, Layer layer, glm::ivec2 size) const {
  // Colours need no clearing, since depth tells which of them were written.
  gl::Targets targets{.colors = {&surface_}, .depth = &front_depth_, .size = size, .clear_depth = 0};
  if (tags_) targets.colors.push_back(&*tags_);
  if (emission_) targets.colors.push_back(&*emission_);
  gl::Pass pass(device_, targets);
  // Faces that look at the viewer go first, so that most others fail the depth test unshaded. Among coplanar
  // faces the last of those wins, as a decal expects.
  DrawAll(pass, &Batch::front, {.depth_test = gl::DepthTest::kGreaterOrEqual, .cull = gl::Cull::kBack}, view,
          layer);
  DrawAll(pass, &Batch::front, {.depth_test = gl::DepthTest::kGreater, .cull = gl::Cull::kFront}, view,
          layer);
  DrawAll(pass, &Batch::front, {.depth_test = gl::DepthTest::kGreater, .draws_lines = true}, view, layer);
}

Peeler::Drawing SubsampleRenderer::CrossingsOf(const View& view, Layer layer) const {
  return [this, &view, layer](gl::Pass& pass) { DrawAll(pass, &Batch::back, {}, view, layer); };
}

const gl::Texture& SubsampleRenderer::DrawBacks(const View& view, Layer layer, glm::ivec2 size) {
  if (peeler_) return peeler_->PeelOnDevice(CrossingsOf(view, layer), size);
  gl::Pass pass(device_, {.depth = &back_depth_, .size = size, .clear_depth = 1});
  DrawAll(pass, &Batch::back, {.depth_test = gl::DepthTest::kLess}, view, layer);
  return back_depth_;
}

void SubsampleRenderer::RenderLayer(const View& view, Layer layer, Subsamples& out) {
  const glm::ivec2 size = out.size();
  DrawFronts(view, layer, size);
  if (peeler_ && !device_.uses_compute_shaders()) {
    peeler_->Peel(CrossingsOf(view, layer), size, out.back);
  } else {
    DrawBacks(view, layer, size).Read(size, out.back);
  }
  front_depth_.Read(size, out.front);
  surface_.Read(size, out.surface);
  if (tags_) tags_->Read(size, out.tags);
  if (emission_) emission_->Read(size, out.emission);
}

// Keeping the least of each channel needs no sorting, and counts the two faces of a pane once.
void SubsampleRenderer::RenderFilters(const View& view, glm::ivec2 size) {
  gl::Pass pass(
      device_,
      {.colors = {&*filter_colors_}, .depth = &front_depth_, .size = size, .clear_color = glm::vec4(1)});
  DrawAll(pass, &Batch::filter,
          {.depth_test = gl::DepthTest::kGreater, .writes_depth = false, .blend = gl::Blend::kMinimum}, view,
          Layer::kGlass);
  filter_colors_->Read(size, filters_);
}

Grid<float> SubsampleRenderer::RenderDepths(const View& view, glm::ivec2 size) {
  const gl::Texture target("bake shadow depth", gl::Format::kDepth, size);
  gl::Pass pass(device_, {.depth = &target, .clear_depth = 0});
  DrawAll(pass, &Batch::depth, {.depth_test = gl::DepthTest::kGreater}, view, Layer::kSolid);
  Grid<float> depths(size);
  target.Read(size, depths.cells);
  return depths;
}

void SubsampleRenderer::Render(const View& view, Subsamples& out) {
  RenderLayer(view, Layer::kSolid, out);
  if (!filter_colors_) return;
  RenderFilters(view, out.size());
  glass_.window = out.window;
  glass_.factor = out.factor;
  RenderLayer(view, Layer::kGlass, glass_);
  OverlayGlass(glass_, filters_, out);
}

Grid<TexelSums> SubsampleRenderer::RenderSums(const View& view, Subsamples& subsamples) {
  // Glass is laid over the rest on the processor.
  if (!device_.uses_compute_shaders() || filter_colors_) {
    Render(view, subsamples);
    return SumTexels(subsamples);
  }
  Grid<TexelSums> sums(subsamples.window.size());
  DrawFronts(view, Layer::kSolid, subsamples.size());
  const gl::Texture& backs = DrawBacks(view, Layer::kSolid, subsamples.size());
  const glm::ivec2 most = surface_.size() / subsamples.factor;
  if (!sums_) sums_.emplace("texel sums", sizeof(TexelSums) * most.x * most.y);
  const gl::ComputePass pass(device_, "bake_sums",
                             emission_ ? std::vector<std::string>{"EMITS"} : std::vector<std::string>());
  pass.Set(BakeSumsUniforms{.size = sums.size(), .factor = subsamples.factor});
  pass.Bind({&surface_, &front_depth_, &backs, emission_ ? &*emission_ : &backs});
  pass.Bind(0, *sums_);
  pass.Run((sums.size() + 7) / 8);
  sums_->Read(0, sums.cells);
  return sums;
}

}  // namespace kiln
