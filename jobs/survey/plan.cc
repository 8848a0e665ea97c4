// Finds the packs, models and scenes among a survey's paths, and makes a row of each thing to show.
#include <fmt/core.h>

#include "base/digest.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/manifest.h"
#include "formats/artpack/opened_pack.h"
#include "formats/model/outline.h"
#include "formats/references.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/survey/steps.h"

namespace kiln::survey {
namespace {

using Row = Task::Page::Row;

std::string CaptionOf(const art::Level& level) {
  const std::string reach = level.shadows_only ? "shadows only"
                            : level.distance   ? fmt::format("to {} m", *level.distance)
                                               : "any distance";
  return level.views > 0 ? fmt::format("{} views, {}", level.views, reach) : reach;
}

class Planner {
 public:
  Planner(const v1::SurveyJob& job, const InputTree& inputs, Context& context, v1::Plan& plan)
      : draws_(!job.no_thumbnails()), inputs_(inputs), context_(context), plan_(plan) {}

  absl::Status AddPath(const std::string& path, const std::string& label) {
    path_ = path;
    label_ = label;
    const std::string named_pack = art::FindPack(inputs_, path);
    if (!named_pack.empty()) return AddPack(named_pack);
    std::vector<std::string> files = inputs_.Contains(path) ? std::vector{path} : inputs_.FilesBelow(path);
    std::ranges::sort(files, NaturallyBefore);
    bool found = false;
    for (const std::string& file : files) {
      if (!art::IsPackPath(inputs_, file)) continue;
      KILN_RETURN_IF_ERROR(AddPack(file));
      found = true;
    }
    for (const std::string& file : files) {
      KILN_RETURN_IF_ERROR(context_.Advance(0));
      if (HasModelExtension(file) && taken_.insert(file).second) AddLooseModel(file);
      found = HasModelExtension(file) || AddUsages(file) || found;
    }
    if (!found) {
      context_.problems().Error("missing-file", {path.empty() ? "." : path},
                                "there is no art pack, model, scene or bake.json here; check the path");
    }
    return absl::OkStatus();
  }

  void Finish() {
    for (int i = 0; i < page_.rows_size(); ++i) AddUses(row_files_[i], *page_.mutable_rows(i));
    page_.set_looks(plan_.tasks_size());
    Task spec;
    *spec.mutable_page() = std::move(page_);
    v1::PlannedTask& task = AddTask("index.html", spec, plan_);
    for (int look = 0; look < spec.page().looks(); ++look) AddHandover(look, task, std::to_string(look));
    for (v1::PlannedTask& each : *plan_.mutable_tasks()) AddToFileSet(each, "survey", kThumbnailsFolder);
  }

 private:
  // Returns a path that is at or below the one being added, as the user would write it.
  std::string Shown(std::string_view tree_path) const {
    return JoinPath(label_, PathBelow(path_, tree_path).value_or(""));
  }

  // Plans a look, unless an equal one exists, and returns its number. `look` uses paths in the job's tree.
  int AddLook(Task::Look look, const TaskInputs& files) {
    const std::string identity = look.SerializeAsString();
    const auto [known, is_new] = looks_.try_emplace(identity, plan_.tasks_size());
    if (!is_new) return known->second;
    const std::string name = look.path();
    std::string& outer = look.packed_file().empty() ? *look.mutable_path() : *look.mutable_packed_file();
    outer = files.FromRoot(outer);
    if (draws_)
      look.set_thumbnail(fmt::format("{}/{}.png", kThumbnailsFolder, DigestOf(identity).substr(0, 16)));
    Task spec;
    *spec.mutable_look() = std::move(look);
    files.AssignTo(AddTask(name, spec, plan_));
    return known->second;
  }

  // Plans a look at the first of `files`, which are paths in the pack. Returns -1 if that file is missing.
  int AddPackLook(Task::Look look, const std::vector<std::string>& files, const art::PackSource& source) {
    Problems ignored;
    if (files.empty() || !source.Holds({files[0]}, ignored)) return -1;
    TaskInputs needs(inputs_);
    if (source.packed() != nullptr) {
      look.set_packed_file(source.folder());
      look.set_path(files[0]);
      needs.Add(source.folder());
    } else {
      look.set_path(source.TreePathOf(files[0]));
      for (const std::string& file : files) needs.Add(source.TreePathOf(file));
    }
    return AddLook(std::move(look), needs);
  }

  Row& AddRow(const std::string& name, const std::string& kind, const std::string& home) {
    row_files_.emplace_back();
    Row& row = *page_.add_rows();
    row.set_name(name);
    row.set_kind(kind);
    row.set_home(home);
    return row;
  }

  void AddPart(const std::string& tree_path, const std::string& file, const std::string& caption, int look,
               Row& row) {
    row_files_.back().insert(tree_path);
    Task::Page::Part& part = *row.add_parts();
    part.set_look(look);
    part.set_file(file);
    part.set_caption(caption);
  }

  void AddLooseModel(const std::string& path) {
    TaskInputs needs(inputs_);
    needs.Add(path);
    for (const std::string& reference : ReferencesOfModel(path, inputs_)) needs.AddReference(path, reference);
    Task::Look look;
    look.set_path(path);
    Row& row = AddRow(std::string(StemOf(path)), "model", std::string(FolderOf(Shown(path))));
    AddPart(path, std::string(FileNameOf(path)), "", AddLook(look, needs), row);
  }

  Row& AddEntry(const art::Entry& entry, const std::string& kind, const std::string& pack,
                const Problems& problems, const art::PackSource& source) {
    Row& row = AddRow(JoinNames(entry.Ids(), 12), kind, pack);
    for (const std::string& credit : {entry.credit.author, entry.credit.tool, entry.credit.license})
      row.add_credits(credit);
    AddRemarks(problems.list(), source.folder(), *row.mutable_remarks());
    return row;
  }

  void AddPackModel(const art::ModelEntry& entry, const art::OpenedModel& model, const std::string& pack,
                    const art::PackSource& source) {
    Row& row = AddEntry(entry, entry.category, pack, model.problems, source);
    std::set<std::string> pictures;
    for (size_t i = 0; i < entry.levels.size(); ++i) {
      const art::Level& level = entry.levels[i];
      std::vector<std::string> files = model.levels[i].files;
      for (const art::PictureUse& use : model.levels[i].pictures)
        pictures.insert(files.emplace_back(use.recipe.paths[art::kBaseColor]));
      Task::Look look;
      look.set_subject(Task::Look::SUBJECT_LEVEL);
      look.set_columns(level.columns);
      look.set_rows(level.views > 0 ? (level.views + level.columns - 1) / level.columns : 0);
      AddPart(source.TreePathOf(level.file.path), level.file.path, CaptionOf(level),
              AddPackLook(look, files, source), row);
    }
    row.mutable_pictures()->Assign(pictures.begin(), pictures.end());
    for (const std::string& file : row_files_.back())
      pack_uses_[file][fmt::format("{}: {}", pack, entry.Title())] = 1;
  }

  void AddPackSurface(const art::SurfaceEntry& entry, const art::OpenedSurface& surface,
                      const std::string& pack, const art::PackSource& source) {
    Row& row = AddEntry(entry, entry.table, pack, surface.problems, source);
    AddRemarks(surface.extras.list(), source.folder(), *row.mutable_remarks());
    row.set_repeat_m(entry.size);
    for (const art::NamedFile& file : entry.Files()) row.add_pictures(file.path);
    const std::string base = row.pictures().empty() ? "" : row.pictures(0);
    Task::Look look;
    look.set_subject(entry.is_ground() ? Task::Look::SUBJECT_GROUND : Task::Look::SUBJECT_MATERIAL);
    AddPart(source.TreePathOf(base), base, entry.is_ground() ? "tiled 2 by 2" : "",
            AddPackLook(look, {base}, source), row);
    pack_uses_[source.TreePathOf(base)][fmt::format("{}: {}", pack, entry.Title())] =
        static_cast<int>(entry.targets.size());
  }

  absl::Status AddPack(const std::string& path) {
    if (taken_.contains(path)) return absl::OkStatus();
    for (const std::string& file : art::FilesOfPack(inputs_, path)) taken_.insert(file);
    KILN_ASSIGN_OR_RETURN(const art::OpenedPack pack,
                          art::OpenPack(inputs_, path, context_.threads(), context_.Progress()));
    const art::Manifest& manifest = pack.manifest;
    const std::string name = Shown(art::IsManifestName(path) ? FolderOf(path) : path);
    Task::Page::Pack& shown = *page_.add_packs();
    shown.set_name(manifest.name.empty() ? name : fmt::format("{} ({})", manifest.name, name));
    for (const std::string& fact : {manifest.description, manifest.id, manifest.version,
                                    JoinNames(manifest.authors), manifest.license}) {
      if (!fact.empty()) shown.add_facts(fact);
    }
    AddRemarks(pack.problems.list(), FolderOf(path), *shown.mutable_remarks());
    for (size_t i = 0; i < pack.models.size(); ++i)
      AddPackModel(manifest.models[i], pack.models[i], name, *pack.source);
    for (size_t i = 0; i < pack.surfaces.size(); ++i)
      AddPackSurface(manifest.surfaces[i], pack.surfaces[i], name, *pack.source);
    return absl::OkStatus();
  }

  // Notes the models and sprites that a file uses. Returns false if its format uses none.
  bool AddUsages(const std::string& file) {
    if (!HasEnding(file, ".json")) return false;
    const Validator* validator = FindClaim(file, inputs_).validator;
    if (validator == nullptr || validator->list_usages == nullptr) return false;
    if (!taken_.insert(file).second) return true;
    for (const Usage& usage : validator->list_usages(file, inputs_)) {
      if (usage.model.empty()) {
        placements_[usage.sprite][Shown(file)] += usage.count;
      } else {
        sprites_[usage.model].insert(usage.sprite);
      }
    }
    return true;
  }

  void AddUses(const std::set<std::string>& files, Row& row) {
    std::map<std::string, int> uses;
    for (const std::string& file : files) {
      uses.insert(pack_uses_[file].begin(), pack_uses_[file].end());
      // With no bake.json to say otherwise, a sprite has its model's name.
      if (HasModelExtension(file)) sprites_.try_emplace(file, std::set{std::string(StemOf(file))});
      for (const std::string& sprite : sprites_[file]) {
        for (const auto& [scene, count] : placements_[sprite]) uses[scene] += count;
      }
    }
    for (const auto& [by, count] : uses) {
      Task::Page::Use& use = *row.add_uses();
      use.set_by(by);
      use.set_count(count);
    }
  }

  bool draws_;
  const InputTree& inputs_;
  Context& context_;
  v1::Plan& plan_;
  std::string path_;
  std::string label_;
  Task::Page page_;
  // The files that each row shows.
  std::vector<std::set<std::string>> row_files_;
  std::set<std::string> taken_;
  std::map<std::string, int> looks_;
  // How often each file is used, by each entry of a pack.
  std::map<std::string, std::map<std::string, int>> pack_uses_;
  // The sprites that are baked from each model.
  std::map<std::string, std::set<std::string>> sprites_;
  // How often each sprite is placed, by each scene.
  std::map<std::string, std::map<std::string, int>> placements_;
};

}  // namespace

absl::Status PlanSurvey(const v1::SurveyJob& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  Planner planner(job, inputs, context, plan);
  for (int i = 0; i < job.paths_size(); ++i) {
    KILN_RETURN_IF_ERROR(planner.AddPath(job.paths(i), i < job.labels_size() ? job.labels(i) : job.paths(i)));
  }
  planner.Finish();
  return absl::OkStatus();
}

}  // namespace kiln::survey
