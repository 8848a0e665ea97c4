#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "formats/model/materials.h"

namespace kiln {

// The half of reading that FBX and OBJ share: from polygons and described materials to a Model.
class ModelBuilder {
 public:
  struct Built {
    Mesh mesh;
    // For each primitive, the point of the polygon mesh that each vertex stands on.
    std::vector<std::vector<uint32_t>> points;
  };

  ModelBuilder(const ModelFile& file, PictureCache& pictures, Problems& problems);

  // Its parent must have been added. Returns its index.
  int AddNode(Node node);

  // Makes a primitive for each material that the faces use. The materials must outlive the builder. `name`
  // and `place` are the mesh's, for problems.
  Built Build(PolygonMesh polygons, std::span<const SourceMaterial* const> materials, const std::string& name,
              const Place& place);

  // Draws one of the model's meshes at a node.
  void PlaceMesh(int mesh, int node);

  // Reports a model whose only meshes are those named, which are not drawn.
  void RequireDrawnMesh(std::span<const std::string> left_out);

  // Returns the model, once it has all of its meshes.
  Model Finish() &&;

  Model& model() { return model_; }
  ModelBudget& budget() { return budget_; }

 private:
  void FitMaterialsToColors();
  bool CheckPolygons(const PolygonMesh& polygons, const std::string& name, const Place& place);
  int MaterialFor(const SourceMaterial& source, const PolygonMesh& polygons, bool has_colors);
  Primitive MakePrimitive(const PolygonMesh& polygons, Piece piece, const SourceMaterial& source);

  const ModelFile& file_;
  Problems& problems_;
  ModelBudget budget_;
  MaterialImporter importer_;
  Model model_;
  // By their source, the texture coordinates that each picture reads, and whether vertex colours go with
  // them.
  std::map<std::tuple<const SourceMaterial*, std::array<int, kRoleCount>, bool>, int> materials_;
};

void WarnOfLines(const Place& place, Problems& problems);

}  // namespace kiln
