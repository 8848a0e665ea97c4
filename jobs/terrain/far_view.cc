// Writes a landscape as a small glTF model, whose maps carry the detail that its triangles lack.
#include <glm/geometric.hpp>
#include <meshoptimizer.h>

#include "formats/gltf/writer.h"
#include "formats/picture/picture.h"
#include "image/color.h"
#include "image/slopes.h"
#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/steps.h"
#include "render/landscape/land.h"

namespace kiln::terrain {
namespace {

constexpr int kFarMapSide = 4096;
constexpr int kFarGridSide = 513;
constexpr size_t kFarTriangles = 60'000;

// Every normal points up and every tangent east, so the normal map holds the land's own slopes, whatever the
// triangles are. The model is centred on the origin, with x east, y up and z south.
Primitive GridMeshOf(const Field& surface, double width_m, int map_side) {
  const int side = surface.width;
  std::vector<glm::vec3> positions;
  std::vector<uint32_t> indices;
  for (int i = 0; i < side * side; ++i) {
    const glm::dvec2 place = (glm::dvec2(i % side, i / side) / (side - 1.0) - 0.5) * width_m;
    positions.emplace_back(place.x, surface.cells[i], place.y);
    if (i % side == side - 1 || i / side == side - 1) continue;
    for (const int offset : {0, side, 1, 1, side, side + 1}) indices.push_back(i + offset);
  }
  Primitive mesh{.indices = indices, .positions = positions};
  mesh.indices.resize(meshopt_simplify(mesh.indices.data(), indices.data(), indices.size(), &positions[0].x,
                                       positions.size(), sizeof(glm::vec3),
                                       std::min<size_t>(3 * kFarTriangles, indices.size()),
                                       /*target_error=*/1, 0, nullptr));
  mesh.positions.resize(meshopt_optimizeVertexFetch(mesh.positions.data(), mesh.indices.data(),
                                                    mesh.indices.size(), positions.data(), positions.size(),
                                                    sizeof(glm::vec3)));
  mesh.normals.assign(mesh.positions.size(), {0, 1, 0});
  mesh.tangents.assign(mesh.positions.size(), {1, 0, 0, 1});
  // The outer vertices lie on the middles of the outer texels.
  const auto per_metre = static_cast<float>((map_side - 1.0) / map_side / width_m);
  for (const glm::vec3& position : mesh.positions)
    mesh.uv_sets[0].push_back(glm::vec2(position.x, position.z) * per_metre + 0.5F);
  return mesh;
}

// Red is east and green is north, as glTF has it.
Image NormalMapOf(const Field& surface, double width_m) {
  Image normals(surface.size());
  ParallelFor(surface.height, [&](int y) {
    const RowSlopes slopes(surface, static_cast<float>(width_m / (surface.width - 1)), y);
    for (int x = 0; x < surface.width; ++x)
      normals.at(x, y) =
          EncodeLinear(glm::normalize(glm::vec3(-slopes.east[x], slopes.south[x], 1)) * 0.5F + 0.5F);
  });
  return normals;
}

}  // namespace

absl::Status WriteFarView(const World& world, const Patch& patch, const Image& cover, OutputTree& outputs) {
  const double width_m = world.site.width_m();
  const int map_side = std::min(patch.heights.width, kFarMapSide);
  Field surface =
      Resample(SurfaceOf(patch, static_cast<float>(world.site.sea_level_m)), map_side, Filter::kBilinear);
  Clamp(world.site.sea_level_m, INFINITY, surface);
  const PngOptions options{.opaque = true, .in_strips = true};
  KILN_ASSIGN_OR_RETURN(const std::string color, EncodePng(Shrunk(cover, map_side), options));
  KILN_ASSIGN_OR_RETURN(const std::string normal, EncodePng(NormalMapOf(surface, width_m), options));

  gltf::Writer writer("Kiln");
  Material material{.name = world.name, .metallic = 0};
  for (TextureMap& map : material.maps) map.sampling = {Wrap::kClamp, Wrap::kClamp};
  Primitive mesh =
      GridMeshOf(Resample(surface, std::min(map_side, kFarGridSide), Filter::kBilinear), width_m, map_side);
  mesh.material = writer.AddMaterial(
      material, {{kBaseMap, writer.EmbedPng(color)}, {kNormalMap, writer.EmbedPng(normal)}});
  writer.AddToScene({.name = world.name, .mesh = writer.AddMesh(world.name, {&mesh, 1})});
  const auto [model_ending, color_ending, normal_ending] = kMeshEndings;
  KILN_RETURN_IF_ERROR(outputs.Write(world.name + color_ending, color));
  KILN_RETURN_IF_ERROR(outputs.Write(world.name + normal_ending, normal));
  return outputs.Write(world.name + model_ending, writer.FinishGlb());
}

}  // namespace kiln::terrain
