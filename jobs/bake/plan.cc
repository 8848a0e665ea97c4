#include "jobs/bake/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/bake/manifest.h"
#include "jobs/kit/handover.h"
#include "jobs/kit/model_inputs.h"

namespace kiln::bake {
namespace {

// A model that a manifest names in another letter case is in the tree twice. `known` is by FoldPath.
std::vector<std::string> InOneSpelling(const std::vector<std::string>& files, const InputTree& inputs,
                                       std::map<std::string, std::string>& known) {
  std::set<std::string> found;
  for (const std::string& file : files) {
    const std::string& first = known.try_emplace(FoldPath(file), file).first->second;
    Problems left_for_the_task;
    const bool is_same =
        first == file || inputs.Read(first, left_for_the_task) == inputs.Read(file, left_for_the_task);
    found.insert(is_same ? first : file);
  }
  return {found.begin(), found.end()};
}

std::vector<Order> OrdersOf(const v1::BakeJob& job, const InputTree& inputs, Problems& problems) {
  if (!job.manifest().empty()) {
    const std::optional<std::string> bytes = inputs.Read(job.manifest(), problems);
    const FindFiles find_files =
        [&, known = std::map<std::string, std::string>()](std::string_view reference) mutable {
          return InOneSpelling(inputs.Match(job.manifest(), reference), inputs, known);
        };
    return bytes ? ReadManifest(*bytes, job.manifest(), job.settings(), find_files, problems)
                 : std::vector<Order>();
  }
  if (const std::string reason = WhyNotTypedName(job.name()); !reason.empty())
    problems.Error("bad-name", {job.models(0)}, reason);
  const auto name_of = [&](const std::string& model) {
    return job.name().empty() ? std::string(StemOf(model)) : job.name();
  };
  if (MakesVariants(job.settings())) {
    return {{name_of(job.models(0)), {job.models().begin(), job.models().end()}, job.settings()}};
  }
  std::vector<Order> orders;
  std::set<std::string_view> seen;
  for (const std::string& model : job.models()) {
    if (seen.insert(model).second) orders.push_back({name_of(model), {model}, job.settings()});
  }
  return orders;
}

// Reports the sprites that would share a folder.
void CheckNames(const std::vector<Order>& orders, Problems& problems) {
  std::map<std::string_view, std::string_view> by_name;
  std::set<std::string> lower_case_names;
  for (const Order& order : orders) {
    const std::string& model = order.models.front();
    const auto [first, is_new] = by_name.emplace(order.name, model);
    if (!is_new) {
      problems.Error("duplicate-output", {model},
                     fmt::format("this and {} would both be baked into \"{}\"; rename one, give one a name "
                                 "in a bake.json, or bake them apart",
                                 first->second, order.name));
    } else if (!lower_case_names.insert(FoldPath(order.name)).second) {
      problems.Warning("duplicate-output", {model},
                       "another model's name differs only in case, and on Windows or macOS their sprites "
                       "would share a folder; rename one");
    }
  }
}

// Leaves the orders that --only picks.
void Select(const v1::BakeJob& job, std::vector<Order>& orders, Problems& problems) {
  std::vector<std::string_view> names;
  names.reserve(orders.size());
  for (const Order& order : orders) names.emplace_back(order.name);
  for (const std::string& pattern : job.only()) {
    if (std::any_of(names.begin(), names.end(),
                    [&](std::string_view name) { return MatchesGlob(pattern, name); })) {
      continue;
    }
    problems.Error("unknown-sprite", {job.manifest(), "/sprites"},
                   fmt::format(R"(--only "{}" matches no sprite; the nearest is "{}")", pattern,
                               NearestName(pattern, names)));
  }
  std::erase_if(orders, [&](const Order& order) {
    const auto picks = [&](const std::string& pattern) { return MatchesGlob(pattern, order.name); };
    return !job.only().empty() && std::none_of(job.only().begin(), job.only().end(), picks);
  });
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
    return std::any_of(lists[kind].begin(), lists[kind].end(), matches);
  }

  std::array<std::set<std::string>, 4> lists;
};

class Planner {
 public:
  Planner(const v1::BakeJob& job, const InputTree& inputs) : job_(job), inputs_(inputs) {}

  // A model that cannot be read is still planned, so that it fails alone and says why.
  void Survey(Order& order) {
    for (const std::string& model : order.models) Survey(model);
    ForEachInput(order.settings, [&](const std::string& model) { Survey(model); });
  }

  // Once every order has been surveyed.
  void AddTask(const Order& order, bool thumbnail, v1::Plan& plan) const {
    v1::BakeTask spec;
    spec.set_name(order.name);
    spec.set_thumbnail(thumbnail);
    spec.mutable_models()->Assign(order.models.begin(), order.models.end());
    *spec.mutable_settings() = Normalized(order.settings);
    DropForeignPatterns(order, spec);

    const auto for_each_model = [&](const auto& visit) {
      for (std::string& model : *spec.mutable_models()) visit(model);
      ForEachInput(*spec.mutable_settings(), visit);
    };
    TaskInputs files(inputs_);
    for_each_model([&](const std::string& model) {
      files.Add(model);
      for (const std::string& reference : outlines_.at(model).references) {
        files.AddReference(model, reference);
      }
    });
    v1::PlannedTask& task = *plan.add_tasks();
    task.set_name(order.name);
    AddToFileSet(task, "sprite " + order.name, order.name);
    task.mutable_file_set()->set_exclusive(true);
    files.AssignTo(task);
    for_each_model([&](std::string& model) { model = *PathBelow(task.root(), model); });
    task.mutable_spec()->PackFrom(spec);
  }

 private:
  void Survey(const std::string& model) {
    if (outlines_.contains(model)) return;
    Problems left_for_the_task;
    const auto read = [&](const std::string& library) {
      return inputs_.ReadReference({model}, library, left_for_the_task).value_or("");
    };
    const ModelOutline& outline = outlines_[model] =
        OutlineModel(inputs_.Read(model, left_for_the_task).value_or(""), model, read);
    everywhere_.Add(outline);
  }

  // A shared pattern that matches only in other models is meant for those. Dropping it also keeps this sprite
  // in the cache when that pattern is edited.
  void DropForeignPatterns(const Order& order, v1::BakeTask& spec) const {
    v1::BakeSettings& settings = *spec.mutable_settings();
    Names own;
    for (const std::string& model : order.models) own.Add(outlines_.at(model));
    ForEachInput(settings, [&](const std::string& model) { own.Add(outlines_.at(model)); });
    const auto is_foreign = [&](Names::Kind kind, const std::string& pattern) {
      const bool foreign = !order.own_patterns.contains(pattern) && !own.Match(kind, pattern) &&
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
  std::map<std::string, ModelOutline> outlines_;
  Names everywhere_;
};

void AddContactSheet(const std::vector<Order>& orders, v1::Plan& plan) {
  v1::PlannedTask& task = *plan.add_tasks();
  task.set_name("contact sheet");
  v1::BakeTask spec;
  for (const Order& order : orders) {
    v1::Dependency& dependency = *task.add_dependencies();
    dependency.set_task(spec.contact_sheet_size());
    dependency.set_from_folder(std::string(kHandoverFolder));
    spec.add_contact_sheet(order.name);
  }
  task.mutable_spec()->PackFrom(spec);
}

}  // namespace

absl::Status PlanBake(const v1::BakeJob& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  Problems& problems = context.problems();
  std::vector<Order> orders = OrdersOf(job, inputs, problems);
  CheckNames(orders, problems);
  if (problems.has_errors()) return absl::OkStatus();

  Planner planner(job, inputs);
  for (size_t i = 0; i < orders.size(); ++i) {
    KILN_RETURN_IF_ERROR(context.Advance(static_cast<double>(i) / static_cast<double>(orders.size())));
    planner.Survey(orders[i]);
  }
  Select(job, orders, problems);
  const bool from_manifest = !job.manifest().empty();
  for (const Order& order : orders) planner.AddTask(order, from_manifest, plan);
  if (!from_manifest) return absl::OkStatus();
  plan.mutable_manifest()->set_path(job.manifest());
  plan.mutable_manifest()->set_partial(!job.only().empty());
  if (job.only().empty()) AddContactSheet(orders, plan);
  return absl::OkStatus();
}

}  // namespace kiln::bake
