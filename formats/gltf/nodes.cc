#include "formats/gltf/nodes.h"

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

#include "formats/document/json_values.h"
#include "formats/gltf/check/schema.h"
#include "render/geometry/rigging.h"

namespace kiln::gltf {
namespace {

constexpr glm::dvec4 kNoRotation(0, 0, 0, 1);
// This much error is allowed, for numbers that were written with few digits.
constexpr double kSlack = 0.02;

glm::dmat4 ReadMatrix(const JsonNode& node) {
  glm::dmat4 matrix(1);
  node["matrix"].ReadNumbers({glm::value_ptr(matrix), 16});
  if (glm::distance(glm::transpose(matrix)[3], glm::dvec4(0, 0, 0, 1)) > kSlack) {
    node["matrix"].Error("bad-value", "its bottom row is not 0, 0, 0, 1; list the matrix column by column");
  }
  for (const char* key : {"translation", "rotation", "scale"}) {
    if (node[key]) {
      node[key].Warning("bad-value", "this was ignored, since the node has a matrix; remove one of them");
    }
  }
  return matrix;
}

Trs ReadTrs(const JsonNode& node) {
  const glm::dvec4 rotation = ReadVector(node["rotation"], kNoRotation);
  if (std::abs(glm::length(rotation) - 1) > kSlack) {
    node["rotation"].Warning("bad-value",
                             std::string("this is not a unit quaternion (x, y, z, w), and was ") +
                                 (glm::length(rotation) > 0 ? "normalised" : "read as no rotation"));
  }
  return {ReadVector(node["translation"], glm::dvec3(0)), rotation, ReadVector(node["scale"], glm::dvec3(1))};
}

std::vector<glm::mat4> ReadInstances(const JsonNode& attributes, Accessors& accessors) {
  std::optional<size_t> count;
  const auto read = [&](const char* name, int components) -> std::shared_ptr<const Values> {
    auto values = attributes[name] ? accessors.Read(attributes[name]) : nullptr;
    if (!CheckShape(values.get(), attributes[name], components, components, count)) return nullptr;
    count = values->count();
    return values;
  };
  const auto translations = read("TRANSLATION", 3);
  const auto rotations = read("ROTATION", 4);
  const auto scales = read("SCALE", 3);
  std::vector<glm::mat4> instances;
  if (!count || !accessors.buffers().Reserve(static_cast<int64_t>(*count * sizeof(glm::mat4)), attributes)) {
    return instances;
  }
  instances.reserve(*count);
  for (size_t i = 0; i < *count; ++i) {
    instances.emplace_back(Trs{translations ? translations->At<glm::dvec3>(i) : glm::dvec3(0),
                               rotations ? rotations->At<glm::dvec4>(i) : kNoRotation,
                               scales ? scales->At<glm::dvec3>(i) : glm::dvec3(1)}
                               .Matrix());
  }
  return instances;
}

// Sets each node's parent, and returns each node's children.
std::vector<std::vector<int>> LinkChildren(const JsonNode& nodes, Model& model) {
  std::vector<std::vector<int>> children(model.nodes.size());
  for (int parent = 0; parent < std::ssize(model.nodes); ++parent) {
    for (const JsonNode& entry : nodes.At(parent)["children"].Elements()) {
      const std::optional<int> child = entry.Required().IndexInto(nodes);
      if (!child) continue;
      if (model.nodes[*child].parent != kNone) {
        entry.Error("bad-hierarchy",
                    fmt::format("node {} is already a child of node {}; a node has one parent", *child,
                                model.nodes[*child].parent));
        continue;
      }
      model.nodes[*child].parent = parent;
      children[parent].push_back(*child);
    }
  }
  return children;
}

// Walks breadth first, so that depth costs no stack. What the roots do not reach is part of a cycle.
void OrderNodes(const JsonNode& nodes, Model& model) {
  const std::vector<std::vector<int>> children = LinkChildren(nodes, model);
  for (int i = 0; i < std::ssize(model.nodes); ++i) {
    if (model.nodes[i].parent == kNone) model.order.push_back(i);
  }
  std::vector<bool> reached(model.nodes.size());
  for (size_t next = 0; next < model.order.size(); ++next) {
    const int node = model.order[next];
    reached[node] = true;
    model.order.insert(model.order.end(), children[node].begin(), children[node].end());
  }
  if (model.order.size() == model.nodes.size()) return;
  int node = static_cast<int>(std::ranges::find(reached, false) - reached.begin());
  for (size_t step = 0; step < model.nodes.size(); ++step) node = model.nodes[node].parent;
  nodes.At(node).Error("bad-hierarchy", "this node is its own ancestor; break the cycle of children");
}

// A file with no scene shows all of its nodes.
void ReadScenes(const JsonNode& root, bool all, Model& model) {
  std::vector<JsonNode> scenes = root["scenes"].Elements();
  const int shown = root["scene"].IndexInto(root["scenes"]).value_or(0);
  if (scenes.empty()) model.scenes = {model.order};
  if (!all && !scenes.empty()) scenes = {root["scenes"].At(shown)};
  for (const JsonNode& scene : scenes) {
    std::vector<int>& tops = model.scenes.emplace_back();
    for (const JsonNode& entry : scene["nodes"].Elements()) {
      if (const std::optional<int> index = entry.Required().IndexInto(root["nodes"])) tops.push_back(*index);
    }
  }
}

void ReadContent(const JsonNode& json, const JsonNode& root, Accessors& accessors, Node& node) {
  node.mesh = json["mesh"].IndexInto(root["meshes"]).value_or(kNone);
  if (node.mesh == kNone) return;
  node.skin = json["skin"].IndexInto(root["skins"]).value_or(kNone);
  const JsonNode weights = json["weights"] ? json["weights"] : root["meshes"].At(node.mesh)["weights"];
  if (!accessors.buffers().Reserve(static_cast<int64_t>(weights.Count() * sizeof(float)), weights)) return;
  for (const JsonNode& weight : weights.Elements()) {
    node.morph_weights.push_back(static_cast<float>(weight.Number(0)));
  }
  node.instances = ReadInstances(json["extensions"]["EXT_mesh_gpu_instancing"]["attributes"], accessors);
}

// VRM 0 lists the humanoid's bones, and VRM 1 and its animations key them by name.
void ReadVrmBones(const JsonNode& root, Model& model) {
  for (const char* extension : {"VRM", "VRMC_vrm", "VRMC_vrm_animation"}) {
    const JsonNode bones = root["extensions"][extension]["humanoid"]["humanBones"];
    for (const JsonNode& bone : bones.IsArray() ? bones.Elements() : bones.Members()) {
      // UniVRM gives -1 for a bone that the model lacks.
      if (bone["node"].Number(-1) < 0) continue;
      if (const std::optional<int> node = bone["node"].IndexInto(root["nodes"]))
        model.nodes[*node].vrm_bone = bone["bone"].Text(bone.key());
    }
  }
}

}  // namespace

void ReadNodes(const JsonNode& root, ModelParts::Meshes meshes, Accessors& accessors, Model& model) {
  const JsonNode nodes = root["nodes"];
  if (!accessors.buffers().Reserve(static_cast<int64_t>(nodes.Count() * sizeof(Node)), nodes)) return;
  for (size_t i = 0; i < nodes.Count(); ++i) {
    const JsonNode node = nodes.At(i);
    check::WarnOfUnknownKeys(node, "node");
    Node& read = model.nodes.emplace_back(Node{.name = std::string(node["name"].Text())});
    read.local = node["matrix"] ? ReadMatrix(node) : (read.rest = ReadTrs(node)).Matrix();
    if (node["matrix"]) read.rest = Trs::Of(read.local);
    const JsonNode visibility = node["extensions"]["KHR_node_visibility"];
    check::WarnOfUnknownKeys(visibility, "visibility");
    read.visible = visibility["visible"].Bool(true);
  }
  OrderNodes(nodes, model);
  ReadVrmBones(root, model);
  if (meshes == ModelParts::Meshes::kSkipped) return;
  ReadScenes(root, meshes == ModelParts::Meshes::kAllScenes, model);
  std::vector<int> tops;
  for (const std::vector<int>& scene : model.scenes) tops.insert(tops.end(), scene.begin(), scene.end());
  const std::vector<bool> shown = Subtrees(model, tops);
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (shown[i]) ReadContent(nodes.At(i), root, accessors, model.nodes[i]);
  }
}

Skin ReadSkin(const JsonNode& skin, const JsonNode& root, Accessors& accessors) {
  Skin read;
  for (const JsonNode& joint : skin["joints"].Required().Elements()) {
    read.joints.push_back(joint.Required().IndexInto(root["nodes"]).value_or(0));
  }
  read.inverse_binds.assign(read.joints.size(), glm::mat4(1));
  const JsonNode reference = skin["inverseBindMatrices"];
  const std::shared_ptr<const Values> matrices = reference ? accessors.Read(reference) : nullptr;
  if (!matrices) return read;
  // More matrices than joints are allowed.
  if (!CheckShape(matrices.get(), reference, 16, 16, std::max(matrices->count(), read.joints.size()))) {
    return read;
  }
  for (size_t i = 0; i < read.joints.size(); ++i) {
    read.inverse_binds[i] = glm::make_mat4(&matrices->numbers[16 * i]);
  }
  return read;
}

}  // namespace kiln::gltf
