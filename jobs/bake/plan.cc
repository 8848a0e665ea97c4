#include "jobs/bake/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/media/gltf/outline.h"

namespace kiln::bake {
namespace {

struct ModelNeeds {
  std::string path;
  TaskInputs files;
  // The --hide patterns that match one of its nodes.
  std::set<std::string> matched;
};

// The models in their order, each once. Reports those whose sprites would share a folder.
std::vector<std::string> DistinctModels(const v1::BakeJob& job, Problems& problems) {
  std::vector<std::string> models;
  std::map<std::string_view, std::string_view> by_name;
  std::set<std::string> lower_case_names;
  for (const std::string& model : job.models()) {
    const auto [first, is_new] = by_name.emplace(StemOf(model), model);
    if (is_new) {
      models.push_back(model);
      if (!lower_case_names.insert(AsciiLower(first->first)).second) {
        problems.Warning("duplicate-output", {model},
                         "another model's name differs only in case, and on Windows or macOS their sprites "
                         "would share a folder; rename one");
      }
    } else if (first->second != model) {
      problems.Error(
          "duplicate-output", {model},
          fmt::format("this and {} would both be baked into \"{}\"; rename one, or bake them apart",
                      first->second, first->first));
    }
  }
  return models;
}

// A model that cannot be read is still planned, so that it fails alone and says why.
ModelNeeds Survey(const std::string& model, const v1::BakeSettings& settings, const InputTree& inputs) {
  Problems left_for_the_task;
  const GltfOutline outline = OutlineGltf(inputs.Read(model, left_for_the_task).value_or(""));
  ModelNeeds needs{model, TaskInputs(inputs)};
  needs.files.Add(model);
  for (const std::string& reference : outline.references) needs.files.AddReference(model, reference);
  for (const std::string& pattern : settings.hide()) {
    const auto matches = [&](const std::string& name) { return MatchesGlob(pattern, name); };
    if (std::any_of(outline.node_names.begin(), outline.node_names.end(), matches)) {
      needs.matched.insert(pattern);
    }
  }
  return needs;
}

// With defaults spelled out, equal bakes have equal specs and share cached results.
v1::BakeSettings WithDefaults(v1::BakeSettings settings) {
  if (!settings.has_frames()) settings.set_frames(1);
  if (!settings.has_supersample()) settings.set_supersample(4);
  if (settings.size_case() == v1::BakeSettings::SIZE_NOT_SET) settings.set_scale(1);
  return settings;
}

}  // namespace

absl::Status PlanBake(const v1::BakeJob& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  const std::vector<std::string> models = DistinctModels(job, context.problems());
  if (context.problems().has_errors()) return absl::OkStatus();

  std::vector<ModelNeeds> surveyed;
  std::set<std::string> matched_anywhere;
  for (const std::string& model : models) {
    KILN_RETURN_IF_ERROR(
        context.Advance(static_cast<double>(surveyed.size()) / static_cast<double>(models.size())));
    const ModelNeeds& needs = surveyed.emplace_back(Survey(model, job.settings(), inputs));
    matched_anywhere.insert(needs.matched.begin(), needs.matched.end());
  }
  for (const ModelNeeds& needs : surveyed) {
    v1::PlannedTask& task = *plan.add_tasks();
    task.set_name(std::string(StemOf(needs.path)));
    needs.files.AssignTo(task);
    v1::BakeTask spec;
    spec.set_model(*PathBelow(task.root(), needs.path));
    *spec.mutable_settings() = WithDefaults(job.settings());
    for (const std::string& pattern : matched_anywhere) {
      if (!needs.matched.contains(pattern)) spec.add_hidden_elsewhere(pattern);
    }
    task.mutable_spec()->PackFrom(spec);
  }
  return absl::OkStatus();
}

}  // namespace kiln::bake
