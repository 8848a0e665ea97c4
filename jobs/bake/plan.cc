#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/model/outline.h"
#include "formats/palette/palette_file.h"
#include "jobs/bake/manifest.h"
#include "jobs/bake/paints.h"
#include "jobs/bake/steps.h"

namespace kiln::bake {
namespace {

// Returns the files with one spelling for each. A model that a manifest names in two letter cases is in the
// tree twice. `known` maps each FoldPath to the first spelling that was seen.
std::vector<std::string> InOneSpelling(const std::vector<std::string>& files, const InputTree& inputs,
                                       std::map<std::string, std::string>& known) {
  std::set<std::string> found;
  for (const std::string& file : files) {
    const std::string& first = known.try_emplace(FoldPath(file), file).first->second;
    Problems ignored;
    const bool is_same = first == file || inputs.Read(first, ignored) == inputs.Read(file, ignored);
    found.insert(is_same ? first : file);
  }
  return {found.begin(), found.end()};
}

std::vector<SpriteRequest> RequestsOf(const v1::BakeJob& job, const InputTree& inputs, Problems& problems) {
  if (!job.manifest().empty()) {
    const std::optional<std::string> bytes = inputs.Read(job.manifest(), problems);
    const FindFiles find_files =
        [&, known = std::map<std::string, std::string>()](std::string_view reference) mutable {
          return InOneSpelling(inputs.Match(job.manifest(), reference), inputs, known);
        };
    return bytes ? ReadManifest(*bytes, job.manifest(), job.settings(), find_files, problems)
                 : std::vector<SpriteRequest>();
  }
  if (const std::string reason = WhyNotTypedName(job.name()); !reason.empty())
    problems.Error("bad-name", {job.models(0)}, reason);
  const auto name_of = [&](const std::string& model) {
    return job.name().empty() ? std::string(StemOf(model)) : job.name();
  };
  if (MakesVariants(job.settings())) {
    return {{name_of(job.models(0)), {job.models().begin(), job.models().end()}, job.settings()}};
  }
  std::vector<SpriteRequest> requests;
  std::set<std::string_view> seen;
  for (const std::string& model : job.models()) {
    if (seen.insert(model).second) requests.push_back({name_of(model), {model}, job.settings()});
  }
  return requests;
}

// Reports the sprites that would share a folder.
void CheckNames(const std::vector<SpriteRequest>& requests, Problems& problems) {
  std::map<std::string_view, std::string_view> by_name;
  std::set<std::string> lower_case_names;
  for (const SpriteRequest& request : requests) {
    const std::string& model = request.models.front();
    const auto [first, is_new] = by_name.emplace(request.name, model);
    if (!is_new) {
      problems.Error("duplicate-output", {model},
                     fmt::format("this and {} would both be baked into \"{}\"; rename one, give one a name "
                                 "in a bake.json, or bake them apart",
                                 first->second, request.name));
    } else if (!lower_case_names.insert(FoldPath(request.name)).second) {
      problems.Warning("duplicate-output", {model},
                       "another model's name differs only in case, and on Windows or macOS their sprites "
                       "would share a folder; rename one");
    }
  }
}

// Keeps only the sprites that --only picks, and reports each pattern that picks none.
void Select(const v1::BakeJob& job, std::vector<SpriteRequest>& requests, Problems& problems) {
  std::vector<std::string_view> names;
  names.reserve(requests.size());
  for (const SpriteRequest& request : requests) names.emplace_back(request.name);
  for (const std::string& pattern : job.only()) {
    if (std::ranges::any_of(names, [&](std::string_view name) { return MatchesGlob(pattern, name); }))
      continue;
    problems.Error("unknown-sprite", {job.manifest(), "/sprites"},
                   fmt::format(R"(--only "{}" matches no sprite; the nearest is "{}")", pattern,
                               NearestName(pattern, names)));
  }
  std::erase_if(requests, [&](const SpriteRequest& request) { return !IsSelected(request.name, job); });
}

// The names in some models, for patterns to match.
struct Names {
  enum Kind { kNode, kMaterial, kClip, kVariant };

  void Add(const ModelOutline& outline) {
    lists[kVariant].insert(outline.variant_names.begin(), outline.variant_names.end());
    lists[kNode].insert(outline.node_names.begin(), outline.node_names.end());
    lists[kMaterial].insert(outline.material_names.begin(), outline.material_names.end());
    lists[kClip].insert(outline.clip_names.begin(), outline.clip_names.end());
  }

  bool Match(Kind kind, const std::string& pattern) const {
    if (kind == kVariant) return lists[kind].contains(pattern);
    const auto matches = [&](const std::string& name) {
      return kind == kClip ? MatchesClip(pattern, name) : MatchesGlob(pattern, name);
    };
    return std::ranges::any_of(lists[kind], matches);
  }

  std::array<std::set<std::string>, 4> lists;
};

class Planner {
 public:
  Planner(const v1::BakeJob& job, const InputTree& inputs, Problems& problems)
      : job_(job), inputs_(inputs), problems_(problems) {}

  // Notes the names and references in a sprite's models. An unreadable one is left for its task to report.
  void ReadOutlines(SpriteRequest& request) {
    for (const std::string& model : request.models) ReadOutline(model);
    ForEachModel(request.settings, [&](const std::string& model) { ReadOutline(model); });
  }

  // Adds the tasks that make one palette for the sprites that share it, and returns the last one's number.
  int PlanPalette(const std::vector<SpriteRequest>& sharing, v1::Plan& plan) {
    v1::BakeTask spec;
    const int first = plan.tasks_size();
    for (const SpriteRequest& request : sharing) {
      v1::BakeTask wishes = SpecOf(request);
      wishes.set_wishes(true);
      wishes.mutable_settings()->clear_colors();
      AddWithModels(request.name + "'s colours", wishes, plan).set_intermediate(true);
      spec.add_palette_of(request.name);
    }
    spec.mutable_settings()->set_colors(sharing.front().settings.colors());
    v1::PlannedTask& task = AddTask("palette", spec, plan);
    AddToFileSet(task, "palette");
    task.mutable_file_set()->add_editable(kJobPalette);
    for (int i = 0; i < std::ssize(sharing); ++i) AddHandover(first + i, task);
    return plan.tasks_size() - 1;
  }

  // Adds a sprite's task. Call ReadOutlines for every sprite first.
  void PlanSprite(const SpriteRequest& request, int palette_task, v1::Plan& plan) {
    v1::BakeTask spec = SpecOf(request);
    spec.set_thumbnail(!job_.manifest().empty());
    v1::PlannedTask& task = AddWithModels(request.name, spec, plan);
    if (spec.settings().has_colors()) AddHandover(palette_task, task, kPaletteFolder);
    AddToFileSet(task, "sprite " + request.name, request.name);
    task.mutable_file_set()->set_exclusive(true);
    if (spec.settings().aseprite()) task.mutable_file_set()->add_editable(AsepritePathOf(request.name));
  }

 private:
  v1::BakeTask SpecOf(const SpriteRequest& request) {
    v1::BakeTask spec;
    spec.set_name(request.name);
    spec.mutable_models()->Assign(request.models.begin(), request.models.end());
    *spec.mutable_settings() = Normalized(request.settings);
    DropForeignPatterns(request, spec);
    if (!spec.settings().has_palette()) return spec;
    // The task gets the colours and not the file, so that only a change of colours bakes it again.
    const auto [palette, is_new] = palettes_.try_emplace(spec.settings().palette());
    if (is_new) palette->second = ReadPalette(inputs_, palette->first, problems_);
    for (const Rgba color : palette->second) spec.add_palette(Packed(color));
    spec.mutable_settings()->clear_palette();
    return spec;
  }

  // Adds a task that reads the models of its spec, and their files.
  v1::PlannedTask& AddWithModels(const std::string& name, v1::BakeTask spec, v1::Plan& plan) const {
    const auto for_each_model = [&](const auto& visit) {
      for (std::string& model : *spec.mutable_models()) visit(model);
      ForEachModel(*spec.mutable_settings(), visit);
    };
    TaskInputs files(inputs_);
    for_each_model([&](const std::string& model) {
      files.Add(model);
      for (const std::string& reference : outlines_.at(model).references) {
        files.AddReference(model, reference);
      }
    });
    for_each_model([&](std::string& model) { model = files.FromRoot(model); });
    v1::PlannedTask& task = AddTask(name, spec, plan);
    files.AssignTo(task);
    return task;
  }

  void ReadOutline(const std::string& model) {
    if (outlines_.contains(model)) return;
    Problems left_for_the_task;
    const auto read = [&](const std::string& library) {
      return inputs_.ReadReference({model}, library, left_for_the_task).value_or("");
    };
    const ModelOutline& outline = outlines_[model] = OutlineModel(Peek(model, inputs_), model, read);
    everywhere_.Add(outline);
  }

  // A shared pattern that matches only in other models is meant for those. Dropping it also keeps this sprite
  // in the cache when that pattern is edited.
  void DropForeignPatterns(const SpriteRequest& request, v1::BakeTask& spec) const {
    v1::BakeSettings& settings = *spec.mutable_settings();
    Names own;
    for (const std::string& model : request.models) own.Add(outlines_.at(model));
    ForEachModel(settings, [&](const std::string& model) { own.Add(outlines_.at(model)); });
    const auto is_foreign = [&](Names::Kind kind, const std::string& pattern) {
      const bool foreign = !request.own_patterns.contains(pattern) && !own.Match(kind, pattern) &&
                           everywhere_.Match(kind, pattern);
      // On a command line, a node, a clip or a variant was probably expected in every model.
      if (!foreign || kind == Names::kMaterial || !job_.manifest().empty()) return foreign;
      spec.add_matched_elsewhere(pattern);
      return false;
    };
    const auto drop = [](auto& list, const auto& is_dropped) {
      list.erase(std::remove_if(list.begin(), list.end(), is_dropped), list.end());
    };
    drop(*settings.mutable_hide(), [&](const std::string& name) { return is_foreign(Names::kNode, name); });
    drop(*settings.mutable_clips(), [&](const std::string& name) { return is_foreign(Names::kClip, name); });
    drop(*settings.mutable_vanish(),
         [&](const std::string& name) { return is_foreign(Names::kMaterial, name); });
    drop(*settings.mutable_materials(),
         [&](const v1::MaterialOverride& change) { return is_foreign(Names::kMaterial, change.name()); });
    if (settings.has_variant() && is_foreign(Names::kVariant, settings.variant())) settings.clear_variant();
  }

  const v1::BakeJob& job_;
  const InputTree& inputs_;
  Problems& problems_;
  std::map<std::string, std::vector<Rgba>> palettes_;
  std::map<std::string, ModelOutline> outlines_;
  Names everywhere_;
};

// Returns the sprites that share the job's palette, and reports any that disagree on its size.
std::vector<SpriteRequest> SharingPalette(const v1::BakeJob& job, std::vector<SpriteRequest> requests,
                                          Problems& problems) {
  std::erase_if(requests, [](const SpriteRequest& request) { return !SharesJobPalette(request.settings); });
  const auto differ = std::ranges::adjacent_find(
      requests, std::not_equal_to(), [](const SpriteRequest& request) { return request.settings.colors(); });
  if (differ != requests.end()) {
    problems.Error(
        "bad-value", {job.manifest(), "/sprites"},
        fmt::format(
            R"("{}" and "{}" ask for different "colors", but a job makes one palette; give it once, in the defaults)",
            differ[0].name, differ[1].name));
  }
  return requests;
}

// The sprites' tasks must be the plan's last.
void AddContactSheet(const std::vector<SpriteRequest>& requests, v1::Plan& plan) {
  const int first = plan.tasks_size() - static_cast<int>(requests.size());
  v1::BakeTask spec;
  for (const SpriteRequest& request : requests) spec.add_contact_sheet(request.name);
  v1::PlannedTask& task = AddTask("contact sheet", spec, plan);
  for (int i = 0; i < std::ssize(requests); ++i) AddHandover(first + i, task);
}

}  // namespace

absl::Status PlanBake(const v1::BakeJob& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  Problems& problems = context.problems();
  std::vector<SpriteRequest> requests = RequestsOf(job, inputs, problems);
  CheckNames(requests, problems);
  if (problems.has_errors()) return absl::OkStatus();

  Planner planner(job, inputs, problems);
  for (size_t i = 0; i < requests.size(); ++i) {
    KILN_RETURN_IF_ERROR(context.Advance(Fraction(i, requests.size())));
    planner.ReadOutlines(requests[i]);
  }
  const std::vector<SpriteRequest> sharing = SharingPalette(job, requests, problems);
  Select(job, requests, problems);
  const int palette_task = sharing.empty() ? 0 : planner.PlanPalette(sharing, plan);
  for (const SpriteRequest& request : requests) planner.PlanSprite(request, palette_task, plan);
  if (job.manifest().empty()) return absl::OkStatus();
  plan.mutable_manifest()->set_path(job.manifest());
  plan.mutable_manifest()->set_partial(!job.only().empty());
  if (job.only().empty()) AddContactSheet(requests, plan);
  return absl::OkStatus();
}

}  // namespace kiln::bake
