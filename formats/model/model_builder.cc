#include "formats/model/model_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/limits.h"
#include "render/geometry/culling.h"
#include "render/geometry/surface.h"

namespace kiln {
namespace {

bool IsFinitePoint(const glm::vec3& point) { return std::isfinite(point.x + point.y + point.z); }

// Programs add colour sets that nobody has painted, which are all white or all black.
bool HasPaintedVertices(const Model& model) {
  bool all_white = true;
  bool all_black = true;
  for (const Mesh& mesh : model.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      for (const glm::vec3 color : primitive.colors) {
        all_white = all_white && color == glm::vec3(1);
        all_black = all_black && color == glm::vec3(0);
      }
    }
  }
  return !all_white && !all_black;
}

void RemoveVertexColors(Model& model) {
  for (Mesh& mesh : model.meshes) {
    for (Primitive& primitive : mesh.primitives) primitive.colors.clear();
  }
}

// Neither format can say that the vertex colours are the base colour. Exporters then leave that at the
// default of Maya, 3ds Max, Kiln or Blender.
bool IsDefaultGray(const glm::vec3& color) {
  constexpr std::array kGrays = {0.4F, 0.5F, 0.588F, 0.6F, 0.64F, 0.8F};
  return color.r == color.g && color.g == color.b &&
         std::ranges::any_of(kGrays, [&](float gray) { return std::abs(color.r - gray) < 1e-3F; });
}

bool HasPictures(const SourceMaterial& material) {
  return std::ranges::any_of(material.pictures, [](const auto& picture) { return picture.has_value(); });
}

}  // namespace

void WarnOfLines(const Place& place, Problems& problems) {
  problems.Warning("not-triangles", place, "points and lines have no surface to bake, and were skipped");
}

ModelBuilder::ModelBuilder(const ModelFile& file, PictureCache& pictures, Problems& problems)
    : file_(file),
      problems_(problems),
      budget_(file.path, problems),
      importer_(file, pictures, budget_, problems) {
  model_.scenes.emplace_back();
}

int ModelBuilder::AddNode(Node node) {
  const int index = static_cast<int>(model_.nodes.size());
  if (node.parent == kNone) model_.scenes.front().push_back(index);
  model_.nodes.push_back(std::move(node));
  model_.order.push_back(index);
  return index;
}

ModelBuilder::BuiltMesh ModelBuilder::Build(PolygonMesh polygons,
                                            std::span<const SourceMaterial* const> materials,
                                            const std::string& name, const Place& place) {
  if (!CheckPolygons(polygons, name, place)) return {};
  SmoothNormals(polygons);
  BuiltMesh built;
  for (Submesh& submesh : SplitByMaterial(polygons)) {
    const SourceMaterial& source = *materials[submesh.material];
    if (polygons.uv_sets.empty() && HasPictures(source)) {
      problems_.Warning(
          "no-uvs", place,
          fmt::format("the part \"{}\" has a textured material but no texture coordinates, so it is "
                      "baked without the picture; unwrap it",
                      name));
    }
    built.points.push_back(Gather(polygons.corners, submesh.corners));
    Primitive& primitive =
        built.mesh.primitives.emplace_back(MakePrimitive(polygons, std::move(submesh), source));
    primitive.positions = Gather(polygons.points, built.points.back());
  }
  return built;
}

void ModelBuilder::PlaceMesh(int mesh, int node) {
  for (const Primitive& primitive : model_.meshes[mesh].primitives) {
    if (!budget_.AddGeometry(std::ssize(primitive.indices) / 3, std::ssize(primitive.positions))) return;
  }
  model_.nodes[node].mesh = mesh;
}

void ModelBuilder::RequireDrawnMesh(std::span<const std::string> left_out) {
  if (!model_.meshes.empty() || left_out.empty() || problems_.has_errors()) return;
  problems_.Error(
      "empty-model", {file_.path},
      fmt::format("its only meshes are hidden, or are collision hulls ({}); show or rename one, and "
                  "export it again",
                  JoinNames(left_out, 10)));
}

Model ModelBuilder::Finish() && {
  HasPaintedVertices(model_) ? FitMaterialsToColors() : RemoveVertexColors(model_);
  CullOutlineHulls(model_);
  return std::move(model_);
}

void ModelBuilder::FitMaterialsToColors() {
  for (const auto& [use, index] : materials_) {
    const auto& [source, uv_sets, has_colors] = use;
    Material& material = model_.materials[index];
    if (has_colors && IsDefaultGray(material.base_color))
      material.base_color = {1, 1, 1, material.base_color.a};
    // Scans and sculpts come with vertex colours alone, and are not metal.
    if (has_colors && source == &DefaultMaterial()) material.metallic = 0;
  }
}

bool ModelBuilder::CheckPolygons(const PolygonMesh& polygons, const std::string& name, const Place& place) {
  int64_t triangles = 0;
  for (const Face& face : polygons.faces) {
    triangles += face.corner_count - 2;
    if (face.corner_count > limits::kFaceCorners) {
      problems_.Error("too-large", place,
                      fmt::format("a face of \"{}\" has {} corners, and the limit is {}; triangulate it",
                                  name, face.corner_count, limits::kFaceCorners));
      return false;
    }
    if (!budget_.AddFace(face.corner_count)) return false;
  }
  // This refuses it before any work. Otherwise it is counted where it is placed.
  if (triangles > limits::kModelTriangles) return budget_.AddGeometry(triangles, 0);
  if (std::ranges::all_of(polygons.corners,
                          [&](uint32_t point) { return IsFinitePoint(polygons.points[point]); })) {
    return true;
  }
  problems_.Error(
      "not-finite", place,
      fmt::format("some points of \"{}\" are NaN or infinite; repair the mesh and export it again", name));
  return false;
}

int ModelBuilder::MaterialFor(const SourceMaterial& source, const PolygonMesh& polygons, bool has_colors) {
  std::array<int, kRoleCount> uv_sets{};
  for (int role = 0; role < kRoleCount; ++role) {
    if (const std::optional<SourcePicture>& picture = source.pictures[role]) {
      uv_sets[role] = polygons.uv_sets.empty() ? kNone : UvSetOf(*picture, polygons.uv_sets);
    }
  }
  const auto [entry, is_new] =
      materials_.try_emplace({&source, uv_sets, has_colors}, model_.materials.size());
  if (is_new) model_.materials.push_back(importer_.Import(source, polygons.uv_sets));
  return entry->second;
}

Primitive ModelBuilder::MakePrimitive(const PolygonMesh& polygons, Submesh submesh,
                                      const SourceMaterial& source) {
  // Beside a picture, vertex colours are more often masks for some shader.
  const bool has_colors =
      !polygons.colors.empty() && (polygons.uv_sets.empty() || !importer_.HasColorPicture(source));
  Primitive primitive{.material = MaterialFor(source, polygons, has_colors),
                      .indices = std::move(submesh.indices),
                      .normals = Gather(polygons.normals, submesh.corners)};
  if (has_colors) {
    for (const uint32_t corner : submesh.corners) primitive.colors.emplace_back(polygons.colors[corner], 1);
  }
  for (const TextureMap& map : model_.materials[primitive.material].maps) {
    if (!map.image || primitive.uv_sets.contains(map.uv_set)) continue;
    std::vector<glm::vec2>& uvs = primitive.uv_sets[map.uv_set] =
        Gather(polygons.uv_sets[map.uv_set].uvs, submesh.corners);
    // Exporters do write NaN for corners that were never unwrapped.
    for (glm::vec2& uv : uvs) uv = std::isfinite(uv.x + uv.y) ? glm::vec2(uv.x, 1 - uv.y) : glm::vec2(0);
  }
  return primitive;
}

}  // namespace kiln
