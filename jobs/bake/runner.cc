// Bakes one model: reads it, poses it, draws it and writes its sprite.
#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/bake/plan.h"
#include "jobs/media/gltf/reader.h"
#include "jobs/media/picture_cache.h"
#include "jobs/media/sprite_files.h"
#include "render/bake/baker.h"
#include "render/geometry/pose.h"

namespace kiln::bake {
namespace {

// Sizes in tiles. Outside them, a model was probably built in other units.
constexpr double kSmallestPlausible = 0.2;
constexpr double kLargestPlausible = 30;
// From the origin, in lengths of the model.
constexpr double kFarthestPlausible = 3;
// Half a texel: less cannot be seen.
constexpr double kGroundTolerance = 0.022;

void ReportUnknownNode(const std::string& pattern, const Model& model, const v1::BakeTask& task,
                       Problems& problems) {
  std::vector<std::string> names;
  for (const Node& node : model.nodes) {
    if (!node.name.empty()) names.push_back(node.name);
  }
  const std::string message =
      fmt::format("--hide \"{}\" matches no node; {}", pattern,
                  names.empty() ? "none has a name" : "the names are " + JoinNames(names, 150));
  const auto& elsewhere = task.hidden_elsewhere();
  if (std::find(elsewhere.begin(), elsewhere.end(), pattern) == elsewhere.end()) {
    problems.Error("unknown-node", {task.model(), "/nodes"}, message);
  } else {
    problems.Warning("unknown-node", {task.model(), "/nodes"}, message);
  }
}

std::vector<int> HiddenNodes(const Model& model, const v1::BakeTask& task, Problems& problems) {
  std::vector<int> hidden;
  for (const std::string& pattern : task.settings().hide()) {
    const size_t before = hidden.size();
    for (int i = 0; i < std::ssize(model.nodes); ++i) {
      if (!model.nodes[i].name.empty() && MatchesGlob(pattern, model.nodes[i].name)) hidden.push_back(i);
    }
    if (hidden.size() == before) ReportUnknownNode(pattern, model, task, problems);
  }
  return hidden;
}

void CheckDrawable(const Surface& surface, bool some_hidden, const std::string& file, Problems& problems) {
  if (surface.parts.empty()) {
    problems.Error("empty-model", {file},
                   some_hidden ? "--hide leaves no triangles to draw; hide fewer nodes"
                               : "its scene has no triangles to draw; export it with its meshes");
  } else if (!surface.IsFinite()) {
    problems.Error("not-finite", {file, "/nodes"},
                   "its transforms send vertices to infinity; check their scales");
  }
}

void WarnOfPlacement(const Surface& surface, const glm::dmat4& placement, const std::string& file,
                     Problems& problems) {
  const Box box = surface.Bounds(placement);
  const double longest = std::max({box.size().x, box.size().y, box.size().z});
  if (longest < kSmallestPlausible || longest > kLargestPlausible) {
    problems.Warning(
        "implausible-size", {file},
        fmt::format("it is {:.3g} tiles long, where a person is 1.8; if it was built in other units, "
                    "size it with --fit or --scale",
                    longest));
  }
  const double gap = glm::length(glm::clamp(glm::dvec3(0), box.low, box.high));
  if (gap > kFarthestPlausible * std::max(longest, 1.0)) {
    problems.Warning(
        "far-from-origin", {file},
        fmt::format("it lies {:.3g} tiles from its origin, so its frames are mostly empty; --fit centres it",
                    gap));
  }
  if (box.low.y < -kGroundTolerance) {
    problems.Warning("below-ground", {file, fmt::format("/nodes/{}", surface.lowest_node)},
                     fmt::format("it reaches {:.3g} tiles below the ground, where heights are stored as 0; "
                                 "--fit stands it on the ground",
                                 -box.low.y));
  }
}

BakeOptions OptionsFor(const v1::BakeSettings& settings, const Surface& surface) {
  return {.placement = settings.has_fit_units() ? FitPlacement(surface.Bounds(), settings.fit_units())
                                                : glm::scale(glm::dmat4(1), glm::dvec3(settings.scale())),
          .frames = settings.frames(),
          .supersample = settings.supersample()};
}

std::string WhyInvisible(const Surface& surface) {
  const auto is_cut_away = [&](const Part& part) {
    const Material& material = surface.materials[part.material];
    return material.alpha_cutoff && material.base_color.a < *material.alpha_cutoff;
  };
  if (std::all_of(surface.parts.begin(), surface.parts.end(), is_cut_away)) {
    const Material& material = surface.materials[surface.parts.front().material];
    return fmt::format(
        "the material \"{}\" has alpha {:.3g}, and is cut away below {:.3g}; make it more opaque",
        material.name, material.base_color.a, *material.alpha_cutoff);
  }
  return "it is too small or thin, or its pictures are wholly clear; if it is small, make it larger with "
         "--fit";
}

// Turns the baker's complaints about the model into problems, and passes other failures on.
absl::Status ReportBakeFailure(const absl::Status& status, const Surface& surface, const std::string& file,
                               Problems& problems) {
  if (absl::IsOutOfRange(status)) {
    problems.Error("too-large", {file}, MessageOf(status) + "; make it smaller with --fit or --scale");
  } else if (absl::IsNotFound(status)) {
    problems.Error("nothing-visible", {file}, MessageOf(status) + ": " + WhyInvisible(surface));
  } else {
    return status;
  }
  return absl::OkStatus();
}

class BakeRunner : public TypedRunner<v1::BakeJob, v1::BakeTask> {
 public:
  absl::Status Plan(const v1::BakeJob& job, const InputTree& inputs, Context& context,
                    v1::Plan& plan) override {
    return PlanBake(job, inputs, context, plan);
  }

  absl::Status Run(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                   OutputTree& outputs) override {
    Problems& problems = context.problems();
    const std::string name(StemOf(task.model()));
    if (!IsTreePath(name)) {
      problems.Error("bad-name", {task.model()}, "its name cannot name a sprite's folder; rename the file");
    }
    const Surface surface = LoadSurface(task, inputs, problems);
    if (problems.has_errors()) return absl::OkStatus();
    KILN_RETURN_IF_ERROR(context.Advance(0.1));
    const BakeOptions options = OptionsFor(task.settings(), surface);
    if (!task.settings().has_fit_units()) WarnOfPlacement(surface, options.placement, task.model(), problems);

    KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
    const absl::StatusOr<Sprite> sprite =
        BakeSprite(*device, surface, options, [&](double done) { return context.Advance(0.1 + 0.7 * done); });
    if (!sprite.ok()) return ReportBakeFailure(sprite.status(), surface, task.model(), problems);

    context.Log(fmt::format("{} in {} of {}x{}",
                            CountOf(static_cast<int64_t>(surface.TriangleCount()), "triangle"),
                            CountOf(sprite->frames, "frame"), sprite->frame_width(), sprite->frame_height()));
    context.Count("sprites", 1);
    context.Count("frames", sprite->frames);
    context.Count("triangles", static_cast<double>(surface.TriangleCount()));
    return WriteSprite(*sprite, name, outputs);
  }

 private:
  Surface LoadSurface(const v1::BakeTask& task, const InputTree& inputs, Problems& problems) {
    const std::optional<Model> model = ReadGltf(inputs, task.model(), pictures_, problems);
    if (!model) return {};
    const std::vector<int> hidden = HiddenNodes(*model, task, problems);
    Surface surface = PoseAtRest(*model, hidden);
    CheckDrawable(surface, !hidden.empty(), task.model(), problems);
    return surface;
  }

  PictureCache pictures_;
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<BakeRunner>(); }

}  // namespace kiln::bake
