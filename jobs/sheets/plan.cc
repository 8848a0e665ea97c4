// Learns which sheets each source offers, and gives each source a task.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "jobs/kit/sheet_index_task.h"
#include "jobs/sheets/engine.h"
#include "jobs/sheets/overrides.h"
#include "jobs/sheets/script_text.h"
#include "jobs/sheets/source_names.h"
#include "jobs/sheets/steps.h"

namespace kiln::sheets {
namespace {

using Task = v1::SheetsTask;

struct OpenedSource {
  SourceSpec spec;
  std::vector<Reference> references;
  // Whether it failed to open. Its task then says why, and the other sources go on.
  bool is_broken = false;
  // The sheets whose first row comes from this source.
  std::vector<Task::Order> orders;
};

// Returns the files of the sheets that the output folder's index lists. They are neither sources nor options.
std::set<std::string> PackedFiles(const v1::SheetsJob& job, const InputTree& inputs) {
  const std::string& folder = job.packed_folder();
  const ParsedCandidate index(kSheetIndex, Peek(JoinPath(folder, kSheetIndex), inputs));
  std::set<std::string> files;
  if (!job.has_packed_folder()) return files;
  for (const std::string_view name : index.keys)
    files.insert({OptionsPathOf(folder, std::string(name)), PicturePathOf(folder, std::string(name))});
  return files;
}

class Planner {
 public:
  Planner(const v1::SheetsJob& job, const InputTree& inputs, Context& context)
      : job_(job),
        inputs_(inputs),
        context_(context),
        problems_(context.problems()),
        packed_(PackedFiles(job, inputs)) {}

  absl::Status Run(v1::Plan& plan) {
    for (SourceSpec& spec : FindSources(job_, packed_, inputs_, problems_)) {
      KILN_RETURN_IF_ERROR(context_.Advance(0));
      if (!problems_.has_errors()) KILN_RETURN_IF_ERROR(ListSheetsOf(std::move(spec)));
    }
    if (!problems_.has_errors()) ChooseSheets();
    for (size_t i = 0; i < sources_.size() && !problems_.has_errors(); ++i) {
      if (!sources_[i].orders.empty() || (sources_[i].is_broken && needs_broken_))
        PlanSource(static_cast<int>(i), plan);
    }
    if (plan.tasks().empty() && !job_.sources().empty() && !problems_.has_errors()) {
      problems_.Error("missing-value", {job_.sources(0)},
                      "the sources hold no sheet; names that start with _ are helpers, and JSON that is not "
                      "an atlas is only options");
    }
    if (problems_.has_errors()) return absl::OkStatus();
    WarnOfWhatIsUnused();
    const auto folder = job_.has_packed_folder() ? std::optional(job_.packed_folder()) : std::nullopt;
    PlanSheetIndex(Task(), inputs_, folder, made_, problems_, plan);
    return absl::OkStatus();
  }

 private:
  absl::Status ListSheetsOf(SourceSpec spec) {
    Problems found;
    KILN_ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, OpenSource(spec, inputs_, found));
    // A script that passed a limit fails the plan, since its task would take as long again.
    for (const Problem& problem : found.list()) {
      if (problem.code == kScriptLimit) problems_.Add(problem);
    }
    sources_.push_back({std::move(spec), source->References(), found.has_errors()});
    for (const std::string& name : source->Names()) {
      Task::Row row;
      row.set_source(static_cast<int>(sources_.size()) - 1);
      row.set_name(name);
      const auto [first, is_new] = rows_.try_emplace(FoldPath(name), row);
      if (is_new) continue;
      problems_.Error(
          "duplicate-output", PlaceOf(row),
          fmt::format(
              R"(its sheet "{}" would share a name with "{}", from {}; rename one, or pack them apart)", name,
              first->second.name(), FileNameOf(PlaceOf(first->second).file)));
    }
    return absl::OkStatus();
  }

  Place PlaceOf(const Task::Row& row) const { return {sources_[row.source()].spec.files(0)}; }

  const Task::Row* FindRow(const std::string& name) const {
    const auto found = rows_.find(FoldPath(name));
    return found != rows_.end() && found->second.name() == name ? &found->second : nullptr;
  }

  void ChooseSheets() {
    const std::set<std::string> only(job_.only().begin(), job_.only().end());
    const bool any_is_broken = std::ranges::any_of(sources_, &OpenedSource::is_broken);
    std::vector<std::string_view> names;
    for (const auto& [key, row] : rows_) {
      const std::string name = WithoutSecondRow(row.name());
      if (name == row.name()) names.emplace_back(row.name());
      if (!only.empty() && !only.contains(name)) continue;
      if (name == row.name()) AddOrder(row);
      if (FindRow(name) == nullptr && !any_is_broken)
        problems_.Error(
            "missing-sheet", PlaceOf(row),
            fmt::format(R"("{}" is a second row, and no source has the first, "{}")", row.name(), name));
    }
    needs_broken_ = only.empty();
    for (const std::string& name : only) {
      if (std::ranges::find(names, name) != names.end()) continue;
      needs_broken_ = true;
      if (any_is_broken) continue;
      problems_.Error("unknown-sheet", {},
                      fmt::format(R"(--only: no source has a sheet "{}"; the nearest is "{}")",
                                  Printable(name, 100), NearestName(name.substr(0, 100), names)));
    }
  }

  void AddOrder(const Task::Row& row) {
    Task::Order& order = sources_[row.source()].orders.emplace_back();
    order.set_name(job_.name().empty() ? row.name() : job_.name());
    if (!made_.insert(order.name()).second)
      problems_.Error("duplicate-output", {}, "--name is for one sheet, and there are more; add --only");
    if (const std::string why_not = WhyNotSheetName(order.name()); !why_not.empty())
      problems_.Error("bad-name", PlaceOf(row), why_not + "; rename it, or give --name");
    *order.add_rows() = row;
    if (const Task::Row* second = FindRow(row.name() + std::string(kSecondRow))) *order.add_rows() = *second;
    for (const std::string& air : AirNamesOf(order.name())) {
      const bool is_packed =
          job_.has_packed_folder() && inputs_.Contains(PicturePathOf(job_.packed_folder(), air));
      if (order.air().empty() && (FindRow(air) != nullptr || is_packed)) order.set_air(air);
    }
    for (const std::string& file : OptionsFilesOf(sources_[row.source()].spec, row.name()))
      order.add_options_files(file);
  }

  std::vector<std::string> OptionsFilesOf(const SourceSpec& spec, const std::string& name) const {
    const std::string folder(FolderOf(spec.files(0)));
    const bool plain_json_is_atlas =
        spec.kind() == SourceSpec::KIND_ATLAS || spec.kind() == SourceSpec::KIND_ASEPRITE;
    std::vector<std::string> files;
    const auto look = [&](std::string_view in, const std::string& stem) {
      for (const std::string& each : OptionsFilesFor(stem)) {
        const std::string file = inputs_.FindFile(in, each);
        const bool may_be = !plain_json_is_atlas || HasEnding(file, kOptionsEnding);
        if (may_be && !file.empty() && !packed_.contains(file)) files.push_back(file);
      }
    };
    if (spec.kind() == SourceSpec::KIND_SCRIPT) return files;
    if (spec.kind() == SourceSpec::KIND_SEQUENCE && FileNameOf(folder) == name) look(FolderOf(folder), name);
    look(folder, spec.name());
    if (name != spec.name()) look(folder, name);
    return files;
  }

  void WarnOfWhatIsUnused() {
    std::set<std::string> used;
    bool has_strip = false;
    for (const OpenedSource& opened : sources_) {
      has_strip = has_strip || opened.spec.kind() == SourceSpec::KIND_PICTURE;
      for (const Task::Order& order : opened.orders)
        used.insert(order.options_files().begin(), order.options_files().end());
    }
    if (Cuts(job_.overrides()) && !has_strip)
      problems_.Warning("ignored-option", {},
                        "--frame-size and --frames cut strips and grids, and no source is one");
    if (!job_.only().empty() || std::ranges::any_of(sources_, &OpenedSource::is_broken)) return;
    for (const std::string& file : FindOptionsFiles(job_, packed_, inputs_)) {
      if (!used.contains(file))
        problems_.Warning("ignored-option", {file},
                          "no source beside these options has their name; rename one");
    }
  }

  void AddSource(const OpenedSource& opened, Task& spec, TaskInputs& files) const {
    *spec.add_sources() = opened.spec;
    for (const std::string& file : opened.spec.files()) files.Add(file);
    for (const auto& [from, text] : opened.references) files.AddReference(from, text);
    if (opened.spec.kind() != SourceSpec::KIND_SCRIPT) files.AddReference(opened.spec.files(0), kPaletteFile);
  }

  void PlanSource(int source, v1::Plan& plan) {
    Task spec;
    TaskInputs files(inputs_);
    *spec.mutable_overrides() = job_.overrides();
    AddSource(sources_[source], spec, files);
    std::map<int, int> places = {{source, 0}};
    for (Task::Order order : sources_[source].orders) {
      for (Task::Row& row : *order.mutable_rows()) {
        if (places.try_emplace(row.source(), spec.sources_size()).second)
          AddSource(sources_[row.source()], spec, files);
        row.set_source(places.at(row.source()));
      }
      for (const std::string& file : order.options_files()) files.Add(file);
      *spec.add_orders() = std::move(order);
    }
    const auto shorten = [&](auto& paths) {
      for (std::string& path : paths) path = files.FromRoot(path);
    };
    for (SourceSpec& each : *spec.mutable_sources()) shorten(*each.mutable_files());
    for (Task::Order& order : *spec.mutable_orders()) shorten(*order.mutable_options_files());
    const std::string file(FileNameOf(spec.sources(0).files(0)));
    v1::PlannedTask& task = AddTask(spec.orders_size() == 1 ? spec.orders(0).name() : file, spec, plan);
    files.AssignTo(task);
    for (const std::string& input : task.inputs()) RefuseIfOverwritten(JoinPath(task.root(), input));
  }

  void RefuseIfOverwritten(const std::string& file) {
    const std::string name(StemOf(file));
    const std::string& folder = job_.packed_folder();
    if (job_.has_packed_folder() && made_.contains(name) &&
        (file == PicturePathOf(folder, name) || file == OptionsPathOf(folder, name)))
      problems_.Error("duplicate-output", {file},
                      "its sheet would be written over it; give -o another folder");
  }

  const v1::SheetsJob& job_;
  const InputTree& inputs_;
  Context& context_;
  Problems& problems_;
  std::set<std::string> packed_;
  std::vector<OpenedSource> sources_;
  // The rows by their folded names, since some file systems tell no cases apart.
  std::map<std::string, Task::Row> rows_;
  std::set<std::string> made_;
  // Whether a source that did not open might have had a sheet that is wanted.
  bool needs_broken_ = true;
};

}  // namespace

absl::Status PlanSheets(const v1::SheetsJob& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  return Planner(job, inputs, context).Run(plan);
}

}  // namespace kiln::sheets
