#include "jobs/bake/subject.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/model/outline.h"
#include "formats/model/reader.h"
#include "formats/sprite/description.h"
#include "jobs/bake/settings.h"
#include "render/geometry/pose.h"
#include "render/geometry/rigging.h"

namespace kiln::bake {
namespace {

template <typename Named>
void AddNames(const std::vector<Named>& things, std::vector<std::string>& names) {
  std::set<std::string> seen(names.begin(), names.end());
  for (const Named& thing : things) {
    if (!thing.name.empty() && seen.insert(thing.name).second) names.push_back(thing.name);
  }
}

std::string Suggest(const std::string& pattern, const std::vector<std::string>& names) {
  const std::vector<std::string_view> views(names.begin(), names.end());
  const std::string all = "the names are " + JoinNames(names, 150);
  return names.size() < 8 ? all
                          : fmt::format("the nearest is \"{}\", and {}", NearestName(pattern, views), all);
}

// Returns the JSON pointer to a glTF file's list of nodes, materials, clips or variants.
std::string PointerToList(const std::string& what) {
  if (what == "variant") return "/extensions/KHR_materials_variants/variants";
  return what == "clip" ? "/animations" : '/' + what + 's';
}

// Numbers the clips that share a name, since engines look clips up by name.
void MakeNamesDistinct(std::vector<Clip>& clips) {
  std::set<std::string> taken;
  for (Clip& clip : clips) {
    const std::string name = clip.name;
    for (int copy = 2; !taken.insert(clip.name).second; ++copy) clip.name = fmt::format("{}_{}", name, copy);
  }
}

glm::vec3 ToColor(const google::protobuf::RepeatedField<double>& numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

void Apply(const v1::MaterialOverride& change, Material& material) {
  if (!change.color().empty()) {
    material.base_color = {ToColor(change.color()), material.base_color.a};
    // A cut-out needs its picture for its shape, and so is only tinted.
    if (!material.Cutoff()) material.maps[kBaseMap] = {};
  }
  if (change.has_metallic() || change.has_roughness()) material.maps[kMetalRoughMap] = {};
  if (change.has_metallic()) material.metallic = static_cast<float>(change.metallic());
  if (change.has_roughness()) material.roughness = static_cast<float>(change.roughness());
  if (change.has_specular()) material.specular = static_cast<float>(change.specular());
  // A strength alone, on a material that is dark, can only mean that it should glow.
  const bool glows =
      change.emits_own_color() ||
      (change.emissive().empty() && change.has_emissive_strength() && material.emissive == glm::vec3(0));
  if (glows || !change.emissive().empty()) {
    material.emissive = glows ? glm::vec3(1) : ToColor(change.emissive());
    material.unlit = glows;
    material.maps[kEmissiveMap] = {};
  }
  if (change.has_emissive_strength()) {
    material.emissive_strength = static_cast<float>(change.emissive_strength());
  }
  if (!change.ramp().empty()) material.ramp.clear();
  for (const std::string& color : change.ramp())
    material.ramp.push_back(ParseTypedColor(color).value_or(Rgba{.a = 255}));
  if (change.has_vanish()) material.vanishes = change.vanish();
}

class Loader {
 public:
  Loader(const v1::BakeTask& task, const InputTree& inputs, PictureCache& pictures, Problems& problems)
      : task_(task), settings_(task.settings()), inputs_(inputs), pictures_(pictures), problems_(problems) {}

  std::optional<Subject> Load() && {
    const bool by_scenes = settings_.variants() && task_.models_size() == 1;
    ModelParts parts = PropParts();
    if (by_scenes) parts.meshes = ModelParts::Meshes::kAllScenes;
    parts.clips = {settings_.clips().begin(), settings_.clips().end()};
    for (const std::string& path : task_.models()) {
      std::optional<Model> model = ReadModel(inputs_, path, parts, pictures_, problems_);
      if (!model) return std::nullopt;
      variants_.insert(model->variants.begin(), model->variants.end());
      subject_.models.push_back(*std::move(model));
    }
    HideNodes();
    ListFigures(by_scenes);
    ChooseClips({ModelParts::Meshes::kSkipped, parts.clips});
    for (const v1::Attachment& attachment : settings_.attach()) AttachToAll(attachment);
    MakeNamesDistinct(subject_.clips);
    CheckVariant();
    ChangeMaterials();
    return problems_.has_errors() ? std::nullopt : std::optional(std::move(subject_));
  }

 private:
  // Returns the parts to read of a model of which only one scene, and no clip, is needed.
  ModelParts PropParts() const {
    return {.skip_missing = settings_.skip_missing(), .variant = settings_.variant()};
  }

  // Reports a pattern that matches nothing. `what` is "node", "material", "clip" or "variant".
  void ReportUnmatched(const std::string& request, const std::string& pattern, const std::string& what,
                       const std::vector<std::string>& names) {
    const std::string message =
        fmt::format("{} \"{}\" matches no {}; {}", request, pattern, what,
                    names.empty() ? "there is none with a name" : Suggest(pattern, names));
    const bool excused = std::ranges::count(task_.matched_elsewhere(), pattern) > 0;
    const Place place{task_.models(0), PointerToList(what)};
    const ProblemCode code = what == "node"       ? ProblemCode("unknown-node")
                             : what == "material" ? ProblemCode("unknown-material")
                             : what == "clip"     ? ProblemCode("unknown-clip")
                                                  : ProblemCode("unknown-variant");
    problems_.Add(excused ? Severity::kWarning : Severity::kError, code, place, message);
  }

  template <typename Named>
  std::vector<std::string> NamesOf(std::vector<Named> Model::*things) const {
    std::vector<std::string> names;
    for (const Model& model : subject_.models) AddNames(model.*things, names);
    return names;
  }

  void HideNodes() {
    for (const std::string& pattern : settings_.hide()) {
      bool matched = false;
      for (Model& model : subject_.models) {
        std::vector<int> nodes;
        for (int i = 0; i < std::ssize(model.nodes); ++i) {
          if (!model.nodes[i].name.empty() && MatchesGlob(pattern, model.nodes[i].name)) nodes.push_back(i);
        }
        Hide(nodes, model);
        matched = matched || !nodes.empty();
      }
      if (!matched) ReportUnmatched("--hide", pattern, "node", NamesOf(&Model::nodes));
    }
  }

  void ListFigures(bool by_scenes) {
    const int count =
        static_cast<int>(by_scenes ? subject_.models.front().scenes.size() : subject_.models.size());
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
      const Model& model = subject_.models[figure.model];
      Pose pose = RestPose(model);
      Surface surface = Flatten(model, pose, figure.scene);
      const bool hides_nodes = std::ranges::count(pose.visible, false) > 0;
      // A model that appears only during its clips is measured with everything shown.
      if (surface.parts.empty() && !settings_.clips().empty()) {
        pose.visible.assign(pose.visible.size(), true);
        surface = Flatten(model, pose, figure.scene);
      }
      figure.bounds = surface.Bounds();
      if (!surface.parts.empty()) continue;
      problems_.Error("empty-model",
                      {task_.models(figure.model), by_scenes ? fmt::format("/scenes/{}", i) : ""},
                      WhyEmpty(hides_nodes));
    }
  }

  const char* WhyEmpty(bool hides_nodes) const {
    if (!settings_.hide().empty()) return "--hide leaves no triangles to draw; hide fewer nodes";
    return hides_nodes ? "its scene has no visible triangles; show its nodes, or bake a clip that does"
                       : "its scene has no triangles to draw; export it with its meshes";
  }

  void AddClipsFrom(const std::string& path, const ModelParts& parts, std::vector<Clip>& clips) {
    const std::optional<Model> donor = ReadModel(inputs_, path, parts, pictures_, problems_);
    for (const Clip& clip : donor ? donor->clips : std::vector<Clip>()) {
      Clip borrowed = Retarget(clip, *donor, subject_.models.front());
      if (const size_t lost = clip.curves.size() - borrowed.curves.size(); lost > 0) {
        const std::string message = fmt::format(
            "{} of the {} curves of \"{}\" move nodes that {} lacks; the two need one rig, with the same "
            "names",
            lost, clip.curves.size(), clip.name, FileNameOf(task_.models(0)));
        borrowed.curves.empty() ? problems_.Error("other-rig", {path, "/animations"}, message)
                                : problems_.Warning("other-rig", {path, "/animations"}, message);
      }
      std::erase_if(clips, [&](const Clip& own) { return own.name == clip.name; });
      clips.push_back(std::move(borrowed));
    }
  }

  // Picks the clips to bake, in the order of the patterns, and for one pattern in the order of the files.
  void ChooseClips(const ModelParts& donor_parts) {
    if (settings_.clips().empty()) return;
    std::vector<Clip> clips = std::move(subject_.models.front().clips);
    for (const std::string& path : settings_.clips_from()) AddClipsFrom(path, donor_parts, clips);
    if (problems_.has_errors()) return;
    std::vector<bool> chosen(clips.size());
    for (const std::string& pattern : settings_.clips()) {
      bool matched = false;
      for (size_t i = 0; i < clips.size(); ++i) {
        if (!MatchesClip(pattern, clips[i].name)) continue;
        if (!chosen[i]) subject_.clips.push_back(clips[i]);
        chosen[i] = matched = true;
      }
      std::vector<std::string> names;
      AddNames(clips, names);
      if (!matched) ReportUnmatched("--clip", pattern, "clip", names);
    }
  }

  void AttachToAll(const v1::Attachment& attachment) {
    const std::optional<Model> item =
        ReadModel(inputs_, attachment.model(), PropParts(), pictures_, problems_);
    if (item) variants_.insert(item->variants.begin(), item->variants.end());
    bool matched = false;
    for (Model& model : subject_.models) {
      const int node = FindNode(model, attachment.node());
      if (node != kNone && item) Attach(*item, node, model);
      matched = matched || node != kNone;
    }
    if (!matched) ReportUnmatched("--attach to", attachment.node(), "node", NamesOf(&Model::nodes));
  }

  void CheckVariant() {
    if (settings_.variant().empty() || variants_.contains(settings_.variant())) return;
    ReportUnmatched("--variant", settings_.variant(), "variant", {variants_.begin(), variants_.end()});
  }

  void ChangeMaterial(const std::string& request, const v1::MaterialOverride& change) {
    bool matched = false;
    for (Model& model : subject_.models) {
      for (Material& material : model.materials) {
        if (!MatchesGlob(change.name(), material.name)) continue;
        Apply(change, material);
        matched = true;
      }
    }
    if (!matched && !problems_.has_errors()) {
      ReportUnmatched(request, change.name(), "material", NamesOf(&Model::materials));
    }
  }

  void ChangeMaterials() {
    for (const std::string& pattern : settings_.vanish()) {
      v1::MaterialOverride change;
      change.set_name(pattern);
      change.set_vanish(true);
      ChangeMaterial("--vanish", change);
    }
    for (const v1::MaterialOverride& change : settings_.materials()) ChangeMaterial("the override", change);
  }

  const v1::BakeTask& task_;
  const v1::BakeSettings& settings_;
  const InputTree& inputs_;
  PictureCache& pictures_;
  Problems& problems_;
  Subject subject_;
  // The material variants of all the models and attachments.
  std::set<std::string> variants_;
};

}  // namespace

std::optional<Subject> LoadSubject(const v1::BakeTask& task, const InputTree& inputs, PictureCache& pictures,
                                   Problems& problems) {
  return Loader(task, inputs, pictures, problems).Load();
}

}  // namespace kiln::bake
