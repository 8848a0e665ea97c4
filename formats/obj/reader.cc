#include "formats/model/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/model/model_builder.h"
#include "formats/obj/contents.h"
#include "formats/obj/geometry.h"
#include "render/geometry/surface.h"

namespace kiln::obj {
namespace {

// What exporters call the material of faces that have none.
bool IsPlaceholder(const std::string& material) {
  constexpr std::array kNames = {"", "(null)", "none", "default", "defaultmat", "initialshadinggroup"};
  return std::ranges::count(kNames, AsciiLower(material)) > 0;
}

// The faces of one node.
struct Group {
  int node = 0;
  int line = 0;
  std::vector<Face> faces;
};

// Returns a mesh of just those faces, with only the points that they use.
PolygonMesh ExtractFaces(const Geometry& geometry, const std::vector<Face>& faces,
                         std::vector<uint32_t>& renumbered) {
  PolygonMesh mesh;
  std::vector<uint32_t> used;
  UvSet uv_set;
  bool has_uvs = false;
  for (const Face& face : faces) {
    mesh.faces.emplace_back(face).first_corner = mesh.corners.size();
    for (const Corner& corner : std::span(geometry.corners).subspan(face.first_corner, face.corner_count)) {
      uint32_t& point = renumbered[corner.point];
      if (point >= used.size() || used[point] != corner.point) {
        point = used.size();
        used.push_back(corner.point);
      }
      mesh.corners.push_back(point);
      if (!geometry.colors.empty()) mesh.colors.push_back(geometry.colors[corner.point]);
      mesh.normals.push_back(corner.normal == Corner::kAbsent ? glm::vec3(0)
                                                              : geometry.normals[corner.normal]);
      uv_set.uvs.push_back(corner.uv == Corner::kAbsent ? glm::vec2(0) : geometry.uvs[corner.uv]);
      has_uvs = has_uvs || corner.uv != Corner::kAbsent;
    }
  }
  mesh.points = Gather(geometry.points, used);
  if (has_uvs) mesh.uv_sets.push_back(std::move(uv_set));
  return mesh;
}

class ObjReader {
 public:
  ObjReader(const ModelFile& file, PictureCache& pictures, Problems& problems)
      : file_(file),
        problems_(problems),
        builder_(file, pictures, problems),
        contents_(ListContents(file.bytes)) {}

  Model Read() && {
    if (std::ssize(contents_.runs) > limits::kObjRuns ||
        std::ssize(contents_.libraries) > limits::kObjLibraries) {
      problems_.Error(
          "too-large", {file_.path},
          fmt::format(
              "it changes its group or material over {} times, or names over {} libraries; join its parts",
              limits::kObjRuns, limits::kObjLibraries));
      return {};
    }
    const std::optional<Geometry> geometry =
        ReadGeometry(file_.bytes, file_.path, builder_.budget(), problems_);
    if (!geometry || file_.parts.meshes == ModelParts::Meshes::kSkipped) return {};
    library_ =
        MergeLibraries(contents_, file_.path, [&](const std::string& reference) { return Load(reference); });
    GroupFaces(geometry->faces);
    // For each point, its number in the last mesh that used it.
    std::vector<uint32_t> renumbered(geometry->points.size());
    for (const Group& group : groups_) {
      if (!group.faces.empty()) AddMesh(group, ExtractFaces(*geometry, group.faces, renumbered));
    }
    builder_.RequireDrawnMesh(left_out_);
    return std::move(builder_).Finish();
  }

 private:
  Place LineOf(int line) const { return {file_.path, fmt::format("line {}", line)}; }

  Library Load(const std::string& reference) {
    const std::optional<InputTree::Resolved> found = file_.inputs.Resolve(file_.path, reference);
    if (!found) {
      if (std::ranges::count(contents_.libraries, reference) > 0)
        missing_libraries_.push_back(Printable(reference, 300));
      return {};
    }
    const std::optional<std::string> text = file_.inputs.ReadReference({file_.path}, reference, problems_);
    return ReadLibrary(text.value_or(""), found->path, reference, file_.path, problems_);
  }

  void GroupFaces(std::span<const Face> faces) {
    const int root = builder_.AddNode({.name = std::string(FileNameOf(file_.path))});
    for (const Run& run : contents_.runs) {
      Group& group = groups_[GroupFor(run.group, groups_[GroupFor(run.object, root)].node)];
      const std::span<const Face> own = faces.first(run.face_count);
      faces = faces.subspan(run.face_count);
      if (!run.drawn) {
        left_out_.push_back(builder_.model().nodes[group.node].name);
        continue;
      }
      if (group.faces.empty()) group.line = run.line;
      const int material = MaterialFor(run);
      for (const Face& face : own) {
        if (face.corner_count < 3) WarnOfLines({file_.path}, problems_);
        if (face.corner_count >= 3) group.faces.emplace_back(face).material = material;
      }
    }
  }

  // Returns the index of the group of that name below a node. One with no name is a child with no name.
  size_t GroupFor(const std::string& name, int parent) {
    const auto [entry, is_new] = group_indices_.try_emplace({parent, name}, groups_.size());
    if (is_new) groups_.push_back({builder_.AddNode({.name = name, .parent = parent})});
    return entry->second;
  }

  int MaterialFor(const Run& run) {
    const auto [entry, is_new] = material_indices_.try_emplace(run.material, materials_.size());
    if (is_new) materials_.push_back(&FindMaterial(run));
    return entry->second;
  }

  const SourceMaterial& FindMaterial(const Run& run) {
    if (library_.contains(run.material)) return library_.at(run.material);
    if (IsPlaceholder(run.material)) return DefaultMaterial();
    ReportUndefined(run);
    // It is grey, and keeps its name so that bake.json can give it a colour.
    SourceMaterial& undefined = library_[run.material];
    undefined.factors.name = run.material;
    return undefined;
  }

  void ReportUndefined(const Run& run) {
    if (!missing_libraries_.empty()) {
      ReportMissing("material", "missing-file", {file_.path},
                    fmt::format("its materials in \"{}\" were not found; put that file beside it",
                                missing_libraries_.front()),
                    file_.parts, problems_);
    } else if (contents_.libraries.empty()) {
      ReportMissing("material", "missing-file", LineOf(run.line),
                    fmt::format("it uses the material \"{}\" but has no mtllib; export it with its materials",
                                run.material),
                    file_.parts, problems_);
    } else {
      ReportMissing("material", "unknown-material", LineOf(run.line),
                    fmt::format(R"(the material "{}" is not in "{}"; export both files again)", run.material,
                                Printable(contents_.libraries.front(), 300)),
                    file_.parts, problems_);
    }
  }

  void AddMesh(const Group& group, PolygonMesh polygons) {
    Model& model = builder_.model();
    const Node* named = &model.nodes[group.node];
    while (named->name.empty()) named = &model.nodes[named->parent];
    model.meshes.push_back(
        builder_.Build(std::move(polygons), materials_, named->name, LineOf(group.line)).mesh);
    builder_.PlaceMesh(static_cast<int>(model.meshes.size()) - 1, group.node);
  }

  const ModelFile& file_;
  Problems& problems_;
  ModelBuilder builder_;
  Contents contents_;
  Library library_;
  std::vector<std::string> missing_libraries_;
  std::vector<const SourceMaterial*> materials_;
  std::map<std::string, int> material_indices_;
  std::vector<Group> groups_;
  // Each group's index, by parent node and name.
  std::map<std::pair<int, std::string>, size_t> group_indices_;
  std::vector<std::string> left_out_;
};

}  // namespace
}  // namespace kiln::obj

kiln::Model kiln::ReadObj(const ModelFile& file, PictureCache& pictures, Problems& problems) {
  return obj::ObjReader(file, pictures, problems).Read();
}
