#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "formats/model/materials.h"

namespace kiln {

// Builds a Model from polygons and SourceMaterials. The FBX and OBJ readers share it.
class ModelBuilder {
 public:
  struct BuiltMesh {
    Mesh mesh;
    // For each primitive, the point of the polygon mesh that each vertex stands on.
    std::vector<std::vector<uint32_t>> points;
  };

  ModelBuilder(const ModelFile& file, PictureCache& pictures, Problems& problems);

  // Adds a node, whose parent must have been added, and returns its index.
  int AddNode(Node node);

  // Makes a primitive for each material that the faces use. The materials must outlive the builder. `name`
  // and `place` are the mesh's, for problems.
  BuiltMesh Build(PolygonMesh polygons, std::span<const SourceMaterial* const> materials,
                  const std::string& name, const Place& place);

  // Draws one of the model's meshes at a node.
  void PlaceMesh(int mesh, int node);

  // Reports an error if the model has no mesh but those named in `left_out`, which are not drawn.
  void RequireDrawnMesh(std::span<const std::string> left_out);

  // Returns the model, once it has all of its meshes.
  Model Finish() &&;

  Model& model() { return model_; }
  ModelBudget& budget() { return budget_; }

 private:
  void FitMaterialsToColors();
  bool CheckPolygons(const PolygonMesh& polygons, const std::string& name, const Place& place);
  int MaterialFor(const SourceMaterial& source, const PolygonMesh& polygons, bool has_colors);
  Primitive MakePrimitive(const PolygonMesh& polygons, Submesh submesh, const SourceMaterial& source);

  const ModelFile& file_;
  Problems& problems_;
  ModelBudget budget_;
  MaterialImporter importer_;
  Model model_;
  // Each material's index in the model, by its source, the texture coordinates that each picture reads, and
  // whether vertex colours go with it.
  std::map<std::tuple<const SourceMaterial*, std::array<int, kRoleCount>, bool>, int> materials_;
};

void WarnOfLines(const Place& place, Problems& problems);

}  // namespace kiln
