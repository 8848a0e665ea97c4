#include "jobs/bake/loading.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace kiln::bake {
namespace {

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

}  // namespace

void Loading::ReportUnmatched(const std::string& request, const std::string& pattern, const std::string& what,
                              const std::vector<std::string>& names) const {
  const std::string message =
      fmt::format("{} \"{}\" matches no {}; {}", request, pattern, what,
                  names.empty() ? "there is none with a name" : Suggest(pattern, names));
  const bool excused = std::ranges::count(task.matched_elsewhere(), pattern) > 0;
  const Place place{task.models(0), PointerToList(what)};
  const ProblemCode code = what == "node"       ? ProblemCode("unknown-node")
                           : what == "material" ? ProblemCode("unknown-material")
                           : what == "clip"     ? ProblemCode("unknown-clip")
                                                : ProblemCode("unknown-variant");
  problems.Add(excused ? Severity::kWarning : Severity::kError, code, place, message);
}

void Loading::ReportNoNode(const std::string& request, const std::string& pattern,
                           std::span<const Model> models) const {
  ReportUnmatched(request, pattern, "node", NamesIn(models, &Model::nodes));
}

std::vector<int> NodesMatching(const std::string& pattern, const Model& model) {
  std::vector<int> nodes;
  for (int i = 0; i < std::ssize(model.nodes); ++i) {
    if (!model.nodes[i].name.empty() && MatchesGlob(pattern, model.nodes[i].name)) nodes.push_back(i);
  }
  return nodes;
}

void SetMeshes(const std::vector<int>& meshes, Model& model) {
  for (size_t i = 0; i < meshes.size(); ++i) model.nodes[i].mesh = meshes[i];
}

void ShowUnlessAnimated(int node, std::span<const Take> takes, Model& model) {
  const auto shows_it = [&](const Curve& curve) {
    return curve.node == node && curve.property == Curve::Property::kVisibility;
  };
  if (std::ranges::none_of(takes,
                           [&](const Take& take) { return std::ranges::any_of(take.clip.curves, shows_it); }))
    model.nodes[node].visible = true;
}

}  // namespace kiln::bake
