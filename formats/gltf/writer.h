#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/json_writer.h"
#include "render/geometry/model.h"

namespace kiln::gltf {

// The contents of a .gltf file, and of the .bin file that it names.
struct SeparateFiles {
  std::string gltf;
  std::string bin;
};

// Builds a glTF file with one scene. Each method that adds something returns its index, by which later calls
// refer to it. Call FinishGlb or FinishGltf once, last.
class Writer {
 public:
  struct Node {
    std::string name;
    int mesh = kNone;
    int camera = kNone;
    glm::dvec3 translation{0};
    // The rotation is a quaternion: x, y, z, w.
    std::optional<glm::vec4> rotation;
    std::vector<int> children;
    std::optional<JsonValue> extras;
  };

  // `generator` is recorded in the file as the program that wrote it.
  explicit Writer(std::string generator) : generator_(std::move(generator)) {}

  // Adds a picture that is stored inside the model. `png` is an encoded file.
  int EmbedPng(std::string_view png);
  // Adds a picture that is a file of its own, which the caller writes. `path` is relative to the model.
  int LinkPicture(std::string_view path);

  // Adds a material whose maps show `pictures`; the images in `material.maps` are not looked at. Of glTF's
  // extensions, only KHR_materials_unlit is written. Specular, transmission and emissive strength are
  // therefore left out, and the caller must apply a map's `uv_transform` to the mesh.
  int AddMaterial(const Material& material, const std::map<MapSlot, int>& pictures);

  // Adds a mesh, without its skinning and morph targets. Each primitive must have a triangle. Its `material`
  // is an index from AddMaterial, or kNone.
  int AddMesh(const std::string& name, std::span<const Primitive> primitives);

  int AddPerspectiveCamera(const std::string& name, double vertical_radians, double near, double far);

  // Adds a node that will be another's child.
  int AddNode(const Node& node);
  // Adds a node at the top of the scene.
  int AddToScene(const Node& node);

  // Adds an animation that turns `node` through `rotations`, a quaternion for each of `seconds`.
  int AddRotationClip(const std::string& name, int node, const std::vector<float>& seconds,
                      const std::vector<glm::vec4>& rotations);

  // Returns the model as one .glb file.
  std::string FinishGlb();
  // Returns the model as a .gltf file and its buffer, which the caller writes to `bin_path` beside it.
  SeparateFiles FinishGltf(std::string_view bin_path);

 private:
  // One of the file's top-level arrays, such as "nodes".
  struct List {
    JsonValue entries = JsonValue::Array();
    int count = 0;
  };

  // What a buffer view holds, in OpenGL's numbers.
  enum Target { kNoTarget = 0, kVertices = 34962, kIndices = 34963 };

  int Add(const std::string& list, const JsonValue& entry);
  int AddView(std::string_view bytes, Target target);
  // Adds an accessor of floats, or of GLM vectors of them, with their bounds.
  template <typename Element>
  int AddFloats(const std::vector<Element>& elements, Target target);
  JsonValue TextureInfoOf(const TextureMap& map, int picture);
  JsonValue JsonOfPrimitive(const Primitive& primitive);
  std::string Text() const;

  std::string generator_;
  std::map<std::string, List> lists_;
  std::vector<int> scene_;
  bool uses_unlit_ = false;
  std::string buffer_;
};

// Returns a model of one upright rectangle between two corners, facing +Z and cut out by its picture. It
// names NAME.bin, NAME_color.png and NAME_normal.png.
SeparateFiles WriteBillboard(const std::string& generator, const std::string& name, glm::vec2 low,
                             glm::vec2 high);

}  // namespace kiln::gltf
