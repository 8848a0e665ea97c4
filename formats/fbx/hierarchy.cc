#include "formats/fbx/hierarchy.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/model/stand_ins.h"

namespace kiln::fbx {
namespace {

bool HasParent(const Object& model) {
  return std::ranges::any_of(model.targets, [](const Link& link) {
    return link.property.empty() && link.object->kind() == "Model";
  });
}

// Walks breadth first, so that depth costs no stack. A node with several parents goes below the first met.
std::vector<SceneNode> WalkModels(const Document& document) {
  std::vector<SceneNode> nodes;
  std::set<const Object*> listed;
  const std::vector<const Object*> models = document.ObjectsOf("Model");
  for (const Object* model : models) {
    if (!HasParent(*model) && listed.insert(model).second) nodes.push_back({model});
  }
  for (int parent = 0; parent < std::ssize(nodes); ++parent) {
    for (const Object* child : nodes[parent].model->SourcesOf("Model")) {
      if (listed.insert(child).second) nodes.push_back({child, parent});
    }
  }
  const auto lost =
      std::ranges::find_if(models, [&](const Object* model) { return !listed.contains(model); });
  if (lost != models.end()) {
    document.Fail(*(*lost)->record, fmt::format("the parents of \"{}\" go round in a circle", (*lost)->name));
  }
  return nodes;
}

bool IsInHiddenLayer(const Object& model) {
  return std::ranges::any_of(model.targets, [](const Link& link) {
    return link.object->subclass() == "DisplayLayer" && link.object->Integer("Show", 1) == 0;
  });
}

bool HasAnimatedVisibility(const Object& model) {
  return std::ranges::any_of(model.sources, [](const Link& link) {
    return link.property == "Visibility" && !link.object->sources.empty();
  });
}

// Says of each node whether it is, or lies below, a collision hull, a later level or a hidden display layer.
std::vector<bool> FindExcluded(const std::vector<SceneNode>& nodes) {
  std::vector<std::string> names;
  std::vector<std::string> mesh_names;
  for (const SceneNode& node : nodes) {
    names.push_back(node.model->name);
    if (!node.model->SourcesOf("Geometry", "Mesh").empty()) mesh_names.push_back(node.model->name);
  }
  std::vector<bool> excluded = FindHullsAndLaterLods(names, mesh_names);
  for (size_t i = 0; i < nodes.size(); ++i) {
    const int parent = nodes[i].parent;
    // Siblings are listed together, in the file's order.
    const bool later_level =
        parent >= 0 && nodes[parent].model->subclass() == "LodGroup" && nodes[i - 1].parent == parent;
    if (later_level || (parent >= 0 && excluded[parent]) || IsInHiddenLayer(*nodes[i].model))
      excluded[i] = true;
  }
  return excluded;
}

bool HasCurves(const Object* layer) {
  return std::ranges::any_of(layer->SourcesOf("AnimationCurveNode"),
                             [](const Object* curves) { return !curves->sources.empty(); });
}

}  // namespace

std::vector<SceneNode> ListNodes(const Document& document) {
  std::vector<SceneNode> nodes = WalkModels(document);
  const std::vector<bool> excluded = FindExcluded(nodes);
  std::vector<bool> may_show(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    SceneNode& node = nodes[i];
    const Object& model = *node.model;
    const std::vector<const Object*> geometries = model.SourcesOf("Geometry");
    if (!geometries.empty()) node.geometry = geometries.front();
    node.visible = model.Number("Visibility", 1) != 0;
    // In Blender, hiding an armature leaves its meshes in view, though its exporter does not say so.
    node.inherits_visibility =
        model.Integer("Visibility Inheritance", 1) != 0 && document.exporter() != Exporter::kBlender;
    may_show[i] = (node.visible || HasAnimatedVisibility(model)) &&
                  (node.parent < 0 || !node.inherits_visibility || may_show[node.parent]);
    node.drawn = node.geometry != nullptr && may_show[i] && !excluded[i] && model.Integer("Show", 1) != 0;
  }
  return nodes;
}

std::vector<const Object*> ListStacks(const Document& document) {
  std::vector<const Object*> stacks = document.ObjectsOf("AnimationStack");
  std::erase_if(stacks, [](const Object* stack) {
    return std::ranges::none_of(stack->SourcesOf("AnimationLayer"), HasCurves);
  });
  return stacks;
}

}  // namespace kiln::fbx
