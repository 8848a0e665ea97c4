// Parts a body from its layers, and leaves a layer's task with only that layer to draw.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/tree_path.h"
#include "jobs/bake/loading.h"
#include "render/geometry/garment.h"
#include "render/geometry/rigging.h"

namespace kiln::bake {
namespace {

bool HasMeshes(const Model& model) {
  return std::ranges::any_of(model.nodes, [](const Node& node) { return node.mesh != kNone; });
}

class LayerParts {
 public:
  LayerParts(const Loading& loading, const std::vector<int>& own_meshes, Subject& subject)
      : loading_(loading), task_(loading.task), own_meshes_(own_meshes), subject_(subject) {}

  // Takes the layers' nodes out of the model, and leaves the body.
  void PartFromLayers() {
    subject_.rig = drawn();
    // A Player finds the root bone by the vertices that it moves, so the rig must have some.
    if (!HasMeshes(drawn())) SetMeshes(own_meshes_, *subject_.rig);
    for (const std::string& pattern : task_.left_to_layers()) {
      const std::vector<bool> is_left = Subtrees(drawn(), OwnNodesMatching(pattern));
      for (size_t i = 0; i < own_meshes_.size(); ++i) {
        if (is_left[i]) drawn().nodes[i].mesh = kNone;
      }
    }
    if (!task_.has_layer()) return;
    subject_.body = drawn();
    SetMeshes(std::vector(drawn().nodes.size(), kNone), drawn());
  }

  // A layer's nodes show even if they are hidden, but those below them may be hidden, or be other layers'.
  void KeepOwnNodes() {
    std::set<int> tops;
    for (const std::string& pattern : task_.layer().nodes()) {
      const std::vector<int> nodes = OwnNodesMatching(pattern);
      if (nodes.empty()) loading_.ReportNoNode(LayerRequest(), pattern, subject_.models);
      tops.insert(nodes.begin(), nodes.end());
    }
    std::set<int> left_out;
    for (const NodePatterns* patterns : {&task_.settings().hide(), &task_.left_to_layers()}) {
      for (const std::string& pattern : *patterns) {
        const std::vector<int> nodes = OwnNodesMatching(pattern);
        if (std::ranges::none_of(nodes, [&](int node) { return tops.contains(node); }))
          left_out.insert(nodes.begin(), nodes.end());
      }
    }
    std::vector<bool> is_kept(drawn().nodes.size());
    for (const int index : drawn().order) {
      Node& node = drawn().nodes[index];
      is_kept[index] =
          tops.contains(index) || (node.parent != kNone && is_kept[node.parent] && !left_out.contains(index));
      if (is_kept[index] && index < std::ssize(own_meshes_)) node.mesh = own_meshes_[index];
    }
    for (const int top : tops) ShowUnlessAnimated(top, subject_.takes, drawn());
    ExpectMeshes(task_.models(0));
  }

  void PutOnLayer(Model item) {
    const v1::Layer& layer = task_.layer();
    if (!layer.nodes().empty()) KeepOnly(layer.nodes(), item);
    if (layer.node().empty()) {
      if (const absl::Status worn = Wear(item, drawn()); !worn.ok()) {
        loading_.problems.Error(
            "other-rig", {layer.model(), "/nodes"},
            fmt::format(
                "it is no garment of {}, since {}; skin it to that rig, or hang it from a node with {}@NODE",
                FileNameOf(task_.models(0)), MessageOf(worn), FileNameOf(layer.model())));
      }
    } else if (const int node = FindNode(drawn(), layer.node()); node != kNone) {
      Attach(item, node, drawn(), GripOf(layer));
    } else {
      loading_.ReportNoNode(LayerRequest(), layer.node(), subject_.models);
    }
    ExpectMeshes(layer.model());
  }

 private:
  Model& drawn() { return subject_.models.front(); }

  // Returns those of the body's own nodes that match, which leaves out its attachments'.
  std::vector<int> OwnNodesMatching(const std::string& pattern) {
    std::vector<int> nodes = NodesMatching(pattern, drawn());
    std::erase_if(nodes, [&](int node) { return node >= std::ssize(own_meshes_); });
    return nodes;
  }

  void KeepOnly(const NodePatterns& patterns, Model& item) const {
    std::vector<int> tops;
    for (const std::string& pattern : patterns) {
      const std::vector<int> nodes = NodesMatching(pattern, item);
      if (nodes.empty()) loading_.ReportNoNode(LayerRequest(), pattern, {&item, 1});
      tops.insert(tops.end(), nodes.begin(), nodes.end());
    }
    const std::vector<bool> is_kept = Subtrees(item, tops);
    for (size_t i = 0; i < is_kept.size(); ++i) {
      if (!is_kept[i]) item.nodes[i].mesh = kNone;
    }
  }

  std::string LayerRequest() const { return fmt::format("in the layer \"{}\",", task_.layer().name()); }

  void ExpectMeshes(const std::string& file) {
    if (loading_.problems.has_errors() || HasMeshes(drawn())) return;
    loading_.problems.Error(
        "empty-model", {file, "/nodes"},
        LayerRequest() + " there is no mesh to draw; name nodes that have one, which no other layer takes");
  }

  const Loading& loading_;
  const v1::BakeTask& task_;
  const std::vector<int>& own_meshes_;
  Subject& subject_;
};

}  // namespace

void PartFromLayers(const Loading& loading, const std::vector<int>& own_meshes, std::optional<Model> item,
                    Subject& subject) {
  LayerParts parts(loading, own_meshes, subject);
  parts.PartFromLayers();
  if (item) parts.PutOnLayer(*std::move(item));
  if (loading.task.has_layer() && loading.task.layer().model().empty()) parts.KeepOwnNodes();
}

}  // namespace kiln::bake
