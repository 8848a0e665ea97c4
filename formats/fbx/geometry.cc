#include "formats/fbx/geometry.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/model/factors.h"

namespace kiln::fbx {
namespace {

// A layer of attributes has an element for each corner, point or face, or one for the whole mesh.
enum class Mapping { kByCorner, kByPoint, kByFace, kAllSame, kOther };

Mapping MappingOf(const Record& layer) {
  const std::string_view name = layer["MappingInformationType"].Text();
  if (name == "ByPolygonVertex") return Mapping::kByCorner;
  if (name == "ByVertice" || name == "ByVertex" || name == "ByControlPoint") return Mapping::kByPoint;
  if (name == "ByPolygon") return Mapping::kByFace;
  return name == "AllSame" ? Mapping::kAllSame : Mapping::kOther;
}

bool ReadsUvSet(const SourceMaterial* material, std::string_view name, bool is_first) {
  return std::ranges::any_of(material->pictures, [&](const std::optional<SourcePicture>& picture) {
    return picture && (is_first || picture->uv_set == name);
  });
}

class PolygonReader {
 public:
  PolygonReader(const Object& geometry, std::span<const SourceMaterial* const> materials, Arrays& arrays)
      : geometry_(geometry), materials_(materials), arrays_(arrays) {}

  PolygonMesh Read() && {
    const std::vector<float> numbers = arrays_.Read<float>(geometry_["Vertices"]);
    for (size_t i = 2; i < numbers.size(); i += 3)
      mesh_.points.emplace_back(numbers[i - 2], numbers[i - 1], numbers[i]);
    if (!ReadFaces()) return {};
    mesh_.normals =
        ReadLayer<glm::vec3>(geometry_["LayerElementNormal"], "Normals", "NormalsIndex", glm::vec3(0));
    ReadColors();
    ReadUvSets();
    ReadFaceAttributes();
    return std::move(mesh_);
  }

 private:
  bool ReadFaces() {
    const Record& record = geometry_["PolygonVertexIndex"];
    const std::vector<int32_t> indices = arrays_.Read<int32_t>(record);
    if (!arrays_.budget().AddBytes(std::ssize(indices) * int64_t{sizeof(Face)})) return false;
    uint32_t first = 0;
    for (uint32_t corner = 0; corner < indices.size(); ++corner) {
      // A face's last corner has its bits inverted.
      const uint32_t point = indices[corner] < 0 ? ~indices[corner] : indices[corner];
      if (point >= mesh_.points.size()) {
        arrays_.document().Fail(record,
                                fmt::format("a face uses point {} of {}", point, mesh_.points.size()));
        return false;
      }
      mesh_.corners.push_back(point);
      if (indices[corner] >= 0 && corner + 1 < indices.size()) continue;
      mesh_.faces.push_back({first, corner + 1 - first});
      first = corner + 1;
    }
    return !mesh_.faces.empty();
  }

  size_t ElementOf(Mapping mapping, size_t face, uint32_t corner) const {
    if (mapping == Mapping::kByCorner) return corner;
    if (mapping == Mapping::kByPoint) return mesh_.corners[corner];
    return mapping == Mapping::kByFace ? face : 0;
  }

  // Returns a layer's value at each corner, or none if the layer is absent. `Stored` is its type in the file.
  template <typename Vector, typename Stored = Vector>
  std::vector<Vector> ReadLayer(const Record& layer, const char* values_name, const char* indices_name,
                                const Vector& unset) {
    const std::vector<float> values = arrays_.Read<float>(layer[values_name]);
    const size_t count = values.size() / Stored::length();
    if (count == 0 || !arrays_.budget().AddBytes(std::ssize(mesh_.corners) * int64_t{sizeof(Vector)}))
      return {};
    const std::vector<int32_t> indices = arrays_.Read<int32_t>(layer[indices_name]);
    const bool direct = indices.empty() || layer["ReferenceInformationType"].Text() == "Direct";
    const size_t elements = direct ? count : indices.size();
    Mapping mapping = MappingOf(layer);
    // Some old exporters name the wrong mapping, or none.
    if (mapping != Mapping::kByPoint && elements == mesh_.corners.size()) mapping = Mapping::kByCorner;
    if (mapping == Mapping::kOther) return {};
    std::vector<Vector> by_corner(mesh_.corners.size(), unset);
    for (size_t face = 0; face < mesh_.faces.size(); ++face) {
      const uint32_t first = mesh_.faces[face].first_corner;
      for (uint32_t corner = first; corner < first + mesh_.faces[face].corner_count; ++corner) {
        const size_t element = ElementOf(mapping, face, corner);
        // -1 marks a corner that has no value.
        if (element < elements && !direct && indices[element] == -1) continue;
        const size_t index = direct || element >= elements ? element : static_cast<size_t>(indices[element]);
        if (element >= elements || index >= count) {
          // Normals can be worked out again, but colours and texture coordinates cannot.
          if (layer.name == "LayerElementNormal") continue;
          arrays_.document().Fail(layer, fmt::format("{} has no value for corner {}", layer.name, corner));
          return {};
        }
        std::copy_n(&values[index * Stored::length()], Vector::length(), &by_corner[corner].x);
      }
    }
    return by_corner;
  }

  void ReadColors() {
    mesh_.colors =
        ReadLayer<glm::vec3, glm::vec4>(geometry_["LayerElementColor"], "Colors", "ColorIndex", glm::vec3(1));
    // Maya paints in linear light, and the other programs export sRGB.
    const bool linear = arrays_.document().exporter() == Exporter::kMaya;
    for (glm::vec3& color : mesh_.colors) color = linear ? ClampToUnit(color) : LinearOfSrgb(color);
  }

  void ReadUvSets() {
    for (const Record& layer : geometry_.record->children) {
      const std::string_view name = layer["Name"].Text();
      const auto reads_it = [&](const SourceMaterial* material) {
        return ReadsUvSet(material, name, mesh_.uv_sets.empty());
      };
      if (layer.name != "LayerElementUV" || std::ranges::none_of(materials_, reads_it)) continue;
      std::vector<glm::vec2> uvs = ReadLayer<glm::vec2>(layer, "UV", "UVIndex", glm::vec2(0));
      if (!uvs.empty()) mesh_.uv_sets.push_back({std::string(name), std::move(uvs)});
    }
  }

  // Returns a layer's number for each face, or 0 where it has none.
  std::vector<int32_t> ReadFaceLayer(const char* layer_name, const char* values_name) {
    const Record& layer = geometry_[layer_name];
    const Mapping mapping = MappingOf(layer);
    std::vector<int32_t> values;
    if (mapping == Mapping::kByFace || mapping == Mapping::kAllSame)
      values = arrays_.Read<int32_t>(layer[values_name]);
    if (mapping == Mapping::kAllSame && !values.empty())
      return std::vector(mesh_.faces.size(), values.front());
    values.resize(mesh_.faces.size());
    return values;
  }

  // Also leaves out the faces that are holes, and the points and lines that some exporters store as faces.
  void ReadFaceAttributes() {
    const std::vector<int32_t> materials = ReadFaceLayer("LayerElementMaterial", "Materials");
    const std::vector<int32_t> groups = ReadFaceLayer("LayerElementSmoothing", "Smoothing");
    const std::vector<int32_t> holes = ReadFaceLayer("LayerElementHole", "Hole");
    std::vector<Face> drawn;
    for (size_t i = 0; i < mesh_.faces.size(); ++i) {
      Face face = mesh_.faces[i];
      face.material = materials[i] >= 0 && materials[i] < std::ssize(materials_) ? materials[i] : 0;
      face.smoothing_group = groups[i];
      if (holes[i] == 0 && face.corner_count >= 3) drawn.push_back(face);
    }
    mesh_.faces = std::move(drawn);
  }

  const Object& geometry_;
  std::span<const SourceMaterial* const> materials_;
  Arrays& arrays_;
  PolygonMesh mesh_;
};

}  // namespace

PolygonMesh ReadPolygons(const Object& geometry, std::span<const SourceMaterial* const> materials,
                         Arrays& arrays) {
  return PolygonReader(geometry, materials, arrays).Read();
}

}  // namespace kiln::fbx
