#include "formats/gltf/draco.h"

#include <draco/compression/decode.h>

namespace kiln::gltf {

std::unique_ptr<draco::Mesh> DecodeDraco(const JsonNode& extension, Buffers& buffers) {
  const std::optional<Buffers::View> view = buffers.GetView(extension["bufferView"]);
  if (!view) return nullptr;
  draco::DecoderBuffer packed;
  packed.Init(view->bytes.data(), view->bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&packed);
  if (!decoded.ok()) {
    extension.Error("bad-data", "the Draco data is damaged (" + decoded.status().error_msg_string() +
                                    "); export the model again");
    return nullptr;
  }
  if (!buffers.Reserve(int64_t{decoded.value()->num_faces()} * 12, extension)) return nullptr;
  return std::move(decoded).value();
}

std::vector<uint32_t> DracoIndices(const draco::Mesh& mesh) {
  std::vector<uint32_t> indices;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh.face(face)) indices.push_back(point.value());
  }
  return indices;
}

std::optional<Values> DracoAttribute(draco::Mesh& mesh, const JsonNode& id, Buffers& buffers) {
  const std::optional<int64_t> unique_id = id.Integer(0, UINT32_MAX);
  if (!unique_id) return std::nullopt;
  const int index = mesh.GetAttributeIdByUniqueId(*unique_id);
  draco::PointAttribute* attribute = index < 0 ? nullptr : mesh.attribute(index);
  if (attribute == nullptr || attribute->num_components() < 1 || attribute->num_components() > 4) {
    id.Error("bad-index", "the Draco data has no such attribute; export the model again");
    return std::nullopt;
  }
  const int64_t numbers = int64_t{mesh.num_points()} * attribute->num_components();
  if (!buffers.Reserve(numbers * int64_t{sizeof(float)}, id)) return std::nullopt;
  // Encoders disagree about this flag, so the glTF accessor's is used instead.
  attribute->set_normalized(false);
  Values values{attribute->num_components(), std::vector<float>(numbers)};
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(point);
    float* out = &values.numbers[size_t{point.value()} * values.components];
    if (value.value() >= attribute->size() || !attribute->ConvertValue(value, out)) {
      id.Error("bad-data", "the Draco data for this attribute is damaged; export the model again");
      return std::nullopt;
    }
  }
  return values;
}

}  // namespace kiln::gltf
