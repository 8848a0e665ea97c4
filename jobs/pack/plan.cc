#include <fmt/core.h>

#include "base/blake3.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/opened_pack.h"
#include "formats/artpack/pictures.h"
#include "formats/document/text_encoding.h"
#include "jobs/pack/steps.h"

namespace kiln::pack {
namespace {

using art::Recipe;
using art::RecordKind;
using Job = v1::PackJob;
using Task = v1::PackTask;

// Returns the size of one of the pack's pictures, or 0 if it is missing or could not be decoded.
glm::ivec2 SizeOfPicture(const art::OpenedPack& pack, const std::string& path) {
  const auto found = pack.pictures.find(path);
  return found != pack.pictures.end() ? found->second.size : glm::ivec2(0);
}

// The files and the records of pictures that the pack's sound entries need.
struct Inventory {
  explicit Inventory(const art::OpenedPack& pack) {
    AddFile(art::kManifestName);
    texts.insert(art::kManifestName);
    for (const art::OpenedModel& model : pack.models) model.problems.has_errors() ? Drop() : AddModel(model);
    for (size_t i = 0; i < pack.surfaces.size(); ++i) {
      pack.surfaces[i].problems.has_errors() ? Drop() : AddSurface(pack.manifest.surfaces[i], pack);
    }
    for (const RecordKind kind :
         {RecordKind::kGround, RecordKind::kDetail, RecordKind::kSecondMaterial, RecordKind::kMetal,
          RecordKind::kClear, RecordKind::kGrit, RecordKind::kMoon})
      std::ranges::copy(surface_reads[kind], std::back_inserter(reads));
  }

  void Drop() { ++dropped; }
  void AddFile(const std::string& path) { files.insert(reads.emplace_back(path)); }

  void AddModel(const art::OpenedModel& model) {
    for (const art::LevelFacts& level : model.levels) {
      for (const std::string& path : level.files) AddFile(path);
      texts.insert(level.files.front());
    }
    for (const art::LevelFacts& level : model.levels) {
      for (const art::PictureUse& use : level.pictures) {
        recipes.emplace(use.recipe.Key(), use.recipe);
        // The client keeps only the first cutoff that it meets, which depends on the packs above this one.
        Recipe uncut = use.recipe;
        uncut.cutoff.reset();
        if (pictures_read.insert(uncut.Key()).second) reads.push_back(uncut.paths[art::kBaseColor]);
      }
    }
  }

  void AddSurface(const art::SurfaceEntry& surface, const art::OpenedPack& pack) {
    for (const Recipe& recipe : RecipesOfMaps(surface)) AddRecord(recipe, pack);
    for (const art::LonePicture& picture : surface.lone_pictures) AddRecord(Recipe::Of(picture), pack);
    const glm::ivec2 size = SizeOfPicture(pack, surface.maps[art::kBaseColor].path);
    if (surface.is_ground() && ground_side == 0) ground_side = std::max(size.x, size.y);
  }

  void AddRecord(const Recipe& recipe, const art::OpenedPack& pack) {
    std::vector<std::string> paths;
    for (const art::SurfaceMap map : MapsOf(recipe.kind)) {
      if (!recipe.paths[map].empty()) paths.push_back(recipe.paths[map]);
    }
    // A record whose picture is missing, such as an entry's grit, is left out. That has been reported.
    if (std::ranges::any_of(paths, [&](const std::string& path) { return SizeOfPicture(pack, path).x == 0; }))
      return;
    const bool is_new = recipes.emplace(recipe.Key(), recipe).second;
    const bool is_read_once = recipe.kind == RecordKind::kDetail || recipe.kind == RecordKind::kGrit;
    if (is_new || !is_read_once) std::ranges::copy(paths, std::back_inserter(surface_reads[recipe.kind]));
  }

  // Every read of a file that the second form of the client makes, in order. The first form makes the same
  // reads, if the pack has only keys that it knows.
  std::vector<std::string> reads;
  std::map<RecordKind, std::vector<std::string>> surface_reads;
  std::set<std::string> pictures_read;
  std::set<std::string> files;
  // The manifest and the glTFs, whose line ends must not matter.
  std::set<std::string> texts;
  std::map<std::string, Recipe> recipes;
  int ground_side = 0;
  int dropped = 0;
};

absl::StatusOr<std::string> HashOfFolder(const Inventory& inventory, const art::PackSource& source,
                                         Context& context) {
  Blake3 hash;
  for (const std::string& path : inventory.reads) {
    KILN_RETURN_IF_ERROR(context.Advance(1));
    std::string bytes = source.tree().Read(source.TreePathOf(path), context.problems()).value_or("");
    if (inventory.texts.contains(path)) bytes = WithLineFeeds(bytes);
    for (const std::string_view part : {std::string_view(path), std::string_view(bytes)}) {
      std::string length;
      art::PutWord(length, part.size());
      art::PutWord(length, part.size() >> 32);
      hash.Add(length);
      hash.Add(part);
    }
  }
  return hash.Finish().substr(0, 16);
}

void AddPicturesTask(const Recipe& recipe, glm::ivec2 size, const art::PackSource& source, v1::Plan& plan) {
  Task spec;
  spec.mutable_pictures()->set_key(recipe.Key());
  spec.mutable_pictures()->set_width(size.x);
  spec.mutable_pictures()->set_height(size.y);
  v1::PlannedTask& task =
      AddTask(recipe.LeadingPath().empty() ? recipe.Key() : recipe.LeadingPath(), spec, plan);
  task.set_root(source.folder());
  task.set_intermediate(true);
  for (const std::string& path : std::set(recipe.paths.begin(), recipe.paths.end())) {
    if (!path.empty()) task.add_inputs(path);
  }
}

// Plans the tasks of pictures, and makes the last task depend on them. Returns the packed file's size.
uint64_t PlanRecords(const art::OpenedPack& pack, const Inventory& inventory, Task::Binding& binding,
                     v1::PlannedTask& last, v1::Plan& plan) {
  const art::PackSource& source = *pack.source;
  art::Contents contents{pack.manifest.name, std::string(16, '0')};
  const auto add = [&](const art::Record& record, const std::string& input) {
    contents.records.push_back(record);
    Task::Binding::Record& planned = *binding.add_records();
    planned.set_is_made(record.is_made);
    planned.set_key(record.key);
    planned.set_source(input);
    planned.set_is_text(!record.is_made && inventory.texts.contains(record.key));
  };
  for (const std::string& path : inventory.files) {
    last.add_inputs(source.TreePathOf(path));
    add({false, path, source.tree().SizeOf(source.TreePathOf(path))}, source.TreePathOf(path));
  }
  for (const auto& [key, recipe] : inventory.recipes) {
    const glm::ivec2 size =
        MadeSize(recipe, SizeOfPicture(pack, recipe.LeadingPath()), inventory.ground_side);
    v1::Dependency& dependency = *last.add_dependencies();
    dependency.set_task(plan.tasks_size());
    // No file of a pack has a colon in its path.
    dependency.set_folder(JoinPath(source.folder(), fmt::format(":{}", plan.tasks_size())));
    add({true, key, RecordBytes(recipe, size)}, JoinPath(dependency.folder(), kRecordFile));
    AddPicturesTask(recipe, size, source, plan);
  }
  return PackedSize(contents);
}

bool RefuseLarge(const art::OpenedPack& pack, uint64_t size, Problems& problems) {
  if (size < art::kMostContainerBytes) return false;
  art::RefusePack(
      "pack-too-large", {pack.source->TreePathOf(art::kManifestName)},
      fmt::format("it would pack into {}, and a file holds under 2 GiB; share its entries among {} or "
                  "more folders, each with a manifest, pack each, and have players stack them",
                  ByteSize(size), size / art::kMostContainerBytes + 1),
      problems);
  return true;
}

// Reports the pack's problems. With `skip_broken`, an error that only drops an entry becomes a warning.
void Report(const art::OpenedPack& pack, bool skip_broken, Problems& problems) {
  for (Problem problem : pack.AllProblems()) {
    if (!pack.is_refused && problem.severity == Severity::kError) {
      if (skip_broken) {
        problem.severity = Severity::kWarning;
      } else {
        problem.message += " (--skip-broken packs the rest without it)";
      }
    }
    problems.Add(problem);
  }
}

absl::Status PlanFolder(const Job& job, const InputTree& inputs, Context& context, Task::Binding& binding,
                        v1::PlannedTask& last, v1::Plan& plan) {
  const std::string manifest = JoinPath(job.folder(), art::kManifestName);
  KILN_ASSIGN_OR_RETURN(const art::OpenedPack pack,
                        art::OpenPack(inputs, manifest, context.threads(), context.Progress()));
  Report(pack, job.skip_broken(), context.problems());
  if (pack.is_refused || context.problems().has_errors()) return absl::OkStatus();
  const Inventory inventory(pack);
  context.Count("entries_dropped", inventory.dropped);
  if (RefuseLarge(pack, PlanRecords(pack, inventory, binding, last, plan), context.problems()))
    return absl::OkStatus();
  binding.set_name(pack.manifest.name);
  KILN_ASSIGN_OR_RETURN(*binding.mutable_folder_hash(), HashOfFolder(inventory, *pack.source, context));
  return absl::OkStatus();
}

}  // namespace

void CheckPackedSize(const art::OpenedPack& pack, Problems& problems) {
  Task::Binding binding;
  v1::PlannedTask last;
  v1::Plan plan;
  RefuseLarge(pack, PlanRecords(pack, Inventory(pack), binding, last, plan), problems);
}

absl::Status PlanPack(const Job& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  if (job.mode() != Job::MODE_WRITE && !inputs.Contains(job.file()))
    return context.Refuse("missing-file", {job.file()},
                          "the packed file is missing; write it with `kiln pack`");
  Task spec;
  *spec.mutable_binding()->mutable_job() = job;
  v1::PlannedTask last;
  last.set_name(job.file());
  if (job.mode() != Job::MODE_WRITE) last.add_inputs(job.file());
  if (job.mode() != Job::MODE_LIST)
    KILN_RETURN_IF_ERROR(PlanFolder(job, inputs, context, *spec.mutable_binding(), last, plan));
  last.mutable_spec()->PackFrom(spec);
  *plan.add_tasks() = std::move(last);
  return absl::OkStatus();
}

}  // namespace kiln::pack
