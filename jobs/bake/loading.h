// What the parts of LoadSubject share.
#pragma once

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "formats/model/reader.h"
#include "jobs/bake/subject.h"

namespace kiln::bake {

using NodePatterns = google::protobuf::RepeatedPtrField<std::string>;

struct Loading {
  const v1::BakeSettings& settings() const { return task.settings(); }
  std::optional<Model> Read(const std::string& path, const ModelParts& parts) const {
    return ReadModel(inputs, path, parts, pictures, problems);
  }

  // Reports a pattern that matches none of `names`. `what` is "node", "material", "clip" or "variant".
  void ReportUnmatched(const std::string& request, const std::string& pattern, const std::string& what,
                       const std::vector<std::string>& names) const;
  void ReportNoNode(const std::string& request, const std::string& pattern,
                    std::span<const Model> models) const;

  const v1::BakeTask& task;
  const InputTree& inputs;
  PictureCache& pictures;
  Problems& problems;
};

// Appends the names of the things that `names` does not have yet.
template <typename Named>
void AddNames(const std::vector<Named>& things, std::vector<std::string>& names) {
  std::set<std::string> seen(names.begin(), names.end());
  for (const Named& thing : things) {
    if (!thing.name.empty() && seen.insert(thing.name).second) names.push_back(thing.name);
  }
}

template <typename Named>
std::vector<std::string> NamesIn(std::span<const Model> models, std::vector<Named> Model::*things) {
  std::vector<std::string> names;
  for (const Model& model : models) AddNames(model.*things, names);
  return names;
}

std::vector<int> NodesMatching(const std::string& pattern, const Model& model);

// Returns where an Attachment or a Layer puts its model on its node.
glm::dmat4 GripOf(const auto& item) {
  const auto vector_of = [](const auto& list) {
    return list.size() == 3 ? glm::dvec3(list[0], list[1], list[2]) : glm::dvec3(0);
  };
  const glm::dmat4 turn = glm::mat4_cast(glm::dquat(glm::radians(vector_of(item.turn()))));
  return glm::scale(glm::translate(glm::dmat4(1), vector_of(item.offset())) * turn,
                    glm::dvec3(item.has_scale() ? item.scale() : 1));
}

// Gives the model's first nodes these meshes.
void SetMeshes(const std::vector<int>& meshes, Model& model);

// Shows a node that the file hides, unless it is for the takes to show.
void ShowUnlessAnimated(int node, std::span<const Take> takes, Model& model);

// Takes the nodes of layers out of the subject's body. For a layer's task, it then leaves only that layer to
// draw, which is `item` if it has a model. `own_meshes` has each node's mesh from before any was hidden.
void PartFromLayers(const Loading& loading, const std::vector<int>& own_meshes, std::optional<Model> item,
                    Subject& subject);

// Picks the clips to bake, from the model's own and those that it borrows. It takes the model's own away.
std::vector<Take> ChooseTakes(const Loading& loading, Model& model);

// Applies an override to the materials that it matches. Those before `first` are not drawn, and are left
// alone.
void ChangeMaterials(const Loading& loading, const std::string& request, const v1::MaterialOverride& change,
                     std::span<Model> models, size_t first = 0);

// Gives the materials their bits for the settings' tints. Nodes that are picked get materials of their own.
void MarkTintedParts(const Loading& loading, std::span<Model> models);

}  // namespace kiln::bake
