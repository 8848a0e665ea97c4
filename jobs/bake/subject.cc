#include "jobs/bake/subject.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "formats/sprite/description.h"
#include "jobs/bake/loading.h"
#include "render/geometry/pose.h"
#include "render/geometry/rigging.h"

namespace kiln::bake {
namespace {

std::vector<int> MeshesOf(const Model& model) {
  std::vector<int> meshes(model.nodes.size());
  std::ranges::transform(model.nodes, meshes.begin(), &Node::mesh);
  return meshes;
}

class Loader {
 public:
  explicit Loader(const Loading& loading)
      : loading_(loading), task_(loading.task), settings_(task_.settings()), problems_(loading.problems) {}

  std::optional<Subject> Load() && {
    const bool by_scenes = settings_.variants() && task_.models_size() == 1;
    if (!ReadBodies(by_scenes)) return std::nullopt;
    own_meshes_ = MeshesOf(drawn());
    HideNodes();
    ListFigures(by_scenes);
    subject_.takes = ChooseTakes(loading_, drawn());
    for (const v1::Attachment& attachment : settings_.attach()) AttachToAll(attachment);
    if (task_.has_layer() || task_.may_be_empty())
      PartFromLayers(loading_, own_meshes_, ReadItemOfLayer(), subject_);
    CheckVariant();
    Paint();
    FindMarkers();
    return problems_.has_errors() ? std::nullopt : std::optional(std::move(subject_));
  }

 private:
  Model& drawn() { return subject_.models.front(); }

  // Reads one scene and no clip. A layer that has a model of its own needs no pictures of the body.
  ModelParts PartsOf(bool is_layer) const {
    return {.pictures = is_layer || task_.layer().model().empty(),
            .skip_missing = settings_.skip_missing(),
            .variant = settings_.variant()};
  }

  std::optional<Model> Read(const std::string& path, const ModelParts& parts) {
    std::optional<Model> model = loading_.Read(path, parts);
    if (model) variants_.insert(model->variants.begin(), model->variants.end());
    return model;
  }

  bool ReadBodies(bool by_scenes) {
    ModelParts parts = PartsOf(/*is_layer=*/false);
    if (by_scenes) parts.meshes = ModelParts::Meshes::kAllScenes;
    parts.clips = {settings_.clips().begin(), settings_.clips().end()};
    for (const std::string& path : task_.models()) {
      std::optional<Model> model = Read(path, parts);
      if (!model) return false;
      subject_.models.push_back(*std::move(model));
    }
    return true;
  }

  void HideNodes() {
    for (const std::string& pattern : settings_.hide()) {
      bool matched = false;
      for (Model& model : subject_.models) {
        const std::vector<int> nodes = NodesMatching(pattern, model);
        Hide(nodes, model);
        matched = matched || !nodes.empty();
      }
      if (!matched) loading_.ReportNoNode("--hide", pattern, subject_.models);
    }
  }

  // Returns the rest pose by which a figure is sized and centred.
  Surface RestOf(const Figure& figure) {
    const Model& model = subject_.models[figure.model];
    Pose pose = RestPose(model);
    Surface surface = Flatten(model, pose, figure.scene);
    // A model that appears only during its clips is measured with everything shown.
    if (surface.parts.empty() && !settings_.clips().empty()) {
      pose.visible.assign(pose.visible.size(), true);
      surface = Flatten(model, pose, figure.scene);
    }
    // An item keeps the size that it has on its body, when that is hidden.
    const bool has_items = !settings_.attach().empty() || task_.may_be_empty() || task_.has_layer();
    if (!surface.parts.empty() || !has_items || subject_.models.size() > 1) return surface;
    Model whole = model;
    SetMeshes(own_meshes_, whole);
    return Flatten(whole, RestPose(whole), figure.scene);
  }

  void ListFigures(bool by_scenes) {
    const int count = static_cast<int>(by_scenes ? drawn().scenes.size() : subject_.models.size());
    const Place place{task_.models(0), by_scenes ? "/scenes" : ""};
    if (count > kMaxVariants) {
      return problems_.Error("too-large", place,
                             fmt::format("{} variants are over the limit of {}", count, kMaxVariants));
    }
    if (settings_.has_wang_p() && count % 16 != 0) {
      problems_.Error("bad-value", place,
                      fmt::format("a Wang set needs as many variants for each of the 16 combinations of "
                                  "edges, and this has {} in all",
                                  count));
    } else if (by_scenes && count == 1) {
      problems_.Warning("one-variant", place,
                        "it has one scene, so the sprite has one variant; give more models, or more scenes");
    }
    for (int i = 0; i < count; ++i) {
      Figure& figure = subject_.figures.emplace_back(by_scenes ? Figure{0, i} : Figure{i, kNone});
      const Surface surface = RestOf(figure);
      figure.bounds = surface.Bounds();
      if (!surface.parts.empty()) continue;
      problems_.Error("empty-model",
                      {task_.models(figure.model), by_scenes ? fmt::format("/scenes/{}", i) : ""},
                      WhyEmpty(subject_.models[figure.model]));
    }
  }

  const char* WhyEmpty(const Model& model) const {
    if (!settings_.hide().empty())
      return "--hide leaves no triangles to draw; hide fewer nodes, or to bake layers alone, hide '*'";
    return std::ranges::all_of(model.nodes, &Node::visible)
               ? "its scene has no triangles to draw; export it with its meshes"
               : "its scene has no visible triangles; show its nodes, or bake a clip that does";
  }

  void AttachToAll(const v1::Attachment& attachment) {
    const std::optional<Model> item = Read(attachment.model(), PartsOf(/*is_layer=*/false));
    bool matched = false;
    for (Model& model : subject_.models) {
      const int node = FindNode(model, attachment.node());
      if (node != kNone && item) Attach(*item, node, model, GripOf(attachment));
      matched = matched || node != kNone;
    }
    if (!matched) loading_.ReportNoNode("--attach to", attachment.node(), subject_.models);
  }

  // From here on, only the item's materials and variants count.
  std::optional<Model> ReadItemOfLayer() {
    if (task_.layer().model().empty()) return std::nullopt;
    first_material_ = drawn().materials.size();
    variants_.clear();
    return Read(task_.layer().model(), PartsOf(/*is_layer=*/true));
  }

  void CheckVariant() {
    if (settings_.variant().empty() || problems_.has_errors() || variants_.contains(settings_.variant()))
      return;
    loading_.ReportUnmatched("--variant", settings_.variant(), "variant",
                             {variants_.begin(), variants_.end()});
  }

  void Paint() {
    for (const std::string& pattern : settings_.vanish()) {
      v1::MaterialOverride change;
      change.set_name(pattern);
      change.set_vanish(true);
      ChangeMaterials(loading_, "--vanish", change, subject_.models, first_material_);
    }
    for (const v1::MaterialOverride& change : settings_.materials())
      ChangeMaterials(loading_, "the override", change, subject_.models, first_material_);
    if (!problems_.has_errors()) MarkTintedParts(loading_, subject_.models);
    // Takes that have the same overrides share one copy of the model.
    std::map<std::string, int> copies = {{"", 0}};
    for (Take& take : subject_.takes) {
      std::string key;
      for (const v1::MaterialOverride& change : take.settings.materials()) key += change.SerializeAsString();
      const auto [copy, is_new] = copies.try_emplace(key, subject_.models.size());
      take.model = copy->second;
      if (!is_new) continue;
      Model& own = subject_.models.emplace_back(drawn());
      for (const v1::MaterialOverride& change : take.settings.materials())
        ChangeMaterials(loading_, "the override", change, {&own, 1}, first_material_);
    }
  }

  // Returns the first node of each name that matches. A layer leaves the body's names to the body.
  std::vector<int> MarkedNodes(const char* request, const NodePatterns& patterns) {
    std::vector<int> marked;
    for (const std::string& pattern : patterns) {
      const std::vector<int> nodes = NodesMatching(pattern, drawn());
      if (nodes.empty() && !problems_.has_errors()) loading_.ReportNoNode(request, pattern, subject_.models);
      std::ranges::copy_if(nodes, std::back_inserter(marked), [&](int node) {
        const bool is_the_bodys = task_.has_layer() && node < std::ssize(subject_.rig->nodes);
        return !is_the_bodys && FindNode(drawn(), drawn().nodes[node].name) == node &&
               std::ranges::count(marked, node) == 0;
      });
    }
    return marked;
  }

  void FindMarkers() {
    subject_.sockets = MarkedNodes("--socket", settings_.sockets());
    subject_.hit_boxes = MarkedNodes("--hit-box", settings_.hit_boxes());
    if (subject_.hit_boxes.empty()) return;
    Model& measured = subject_.measured.emplace(drawn());
    for (const int node : subject_.hit_boxes) {
      if (node < std::ssize(own_meshes_)) measured.nodes[node].mesh = own_meshes_[node];
      ShowUnlessAnimated(node, subject_.takes, measured);
      const Node& as_drawn = drawn().nodes[node];
      if (measured.nodes[node].mesh != as_drawn.mesh || measured.nodes[node].visible != as_drawn.visible)
        subject_.undrawn_boxes.push_back(node);
    }
  }

  const Loading& loading_;
  const v1::BakeTask& task_;
  const v1::BakeSettings& settings_;
  Problems& problems_;
  Subject subject_;
  // The mesh of each of the first model's own nodes, before any was hidden.
  std::vector<int> own_meshes_;
  // The first material that the task draws with.
  size_t first_material_ = 0;
  // The material variants of all the models and attachments.
  std::set<std::string> variants_;
};

}  // namespace

std::optional<Subject> LoadSubject(const v1::BakeTask& task, const InputTree& inputs, PictureCache& pictures,
                                   Problems& problems) {
  const Loading loading{task, inputs, pictures, problems};
  return Loader(loading).Load();
}

}  // namespace kiln::bake
