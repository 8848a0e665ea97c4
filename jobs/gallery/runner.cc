// Plans a task for each page, which holds only its own effects or sheets, and films it.
#include <fmt/core.h>
#include <glm/common.hpp>

#include <deque>

#include "base/tree_path.h"
#include "formats/effects/characters.h"
#include "formats/sheet/loader.h"
#include "jobs/gallery/index_page.h"
#include "jobs/gallery/selection.h"
#include "jobs/gallery/sheet_pages.h"
#include "jobs/kit/job.h"
#include "jobs/kit/recording/recorder.h"
#include "render/effects/vignette.h"
#include "render/sheets/showcase.h"
#include "render/toon/toon_movie.h"

namespace kiln::gallery {
namespace {

using Job = v1::GalleryJob;
using Task = v1::GalleryTask;

v1::PlannedTask& AddTask(const std::string& name, const Task& spec, v1::Plan& plan) {
  v1::PlannedTask& task = *plan.add_tasks();
  task.set_name(name);
  task.mutable_spec()->PackFrom(spec);
  return task;
}

// "fire.mp4" for the first page, and then "fire_2.mp4". Pages count from 1.
std::string NameOfPage(size_t page, std::string first) {
  return page == 1 ? first : first.insert(first.rfind('.'), fmt::format("_{}", page));
}

// So that a shorter run leaves none of a longer one's pages behind.
void OwnPages(const Job& job, v1::Plan& plan) {
  for (v1::PlannedTask& task : *plan.mutable_tasks()) AddToFileSet(task, "pages " + job.recording().name());
}

Task PageTask(const Job& job, const EffectLibrary& library, std::span<const std::string> keys, int side) {
  Task task;
  Task::Page& page = *task.mutable_page();
  page.mutable_keys()->Assign(keys.begin(), keys.end());
  page.set_definitions(library.Excerpt(keys, job.palette()));
  page.set_side(side);
  *page.mutable_recording() = job.recording();
  page.set_palette(job.palette());
  page.set_seed(job.seed());
  return task;
}

// With the extension of `like`.
std::string PageName(size_t page, const std::string& like) {
  return fmt::format("page_{:02}{}", page, like.ends_with(".webm") ? ".webm" : ".mp4");
}

// After the pages, with which it makes one set, so that a shorter run leaves no surplus ones.
void AddIndex(const Task& index, v1::Plan& plan) {
  AddTask("index.html", index, plan);
  for (v1::PlannedTask& task : *plan.mutable_tasks()) AddToFileSet(task, "gallery");
}

void PlanAllPages(const Job& job, const EffectLibrary& library, std::span<const std::string> keys,
                  v1::Plan& plan) {
  std::map<std::string, CatalogueEntry> entries;
  for (const CatalogueEntry& entry : library.Catalogue()) entries[entry.key] = entry;
  Task index;
  for (size_t first = 0; first < keys.size(); first += kPerPage) {
    Task task = PageTask(job, library, keys.subspan(first, std::min(kPerPage, keys.size() - first)), 3);
    const std::string file = PageName(first / kPerPage + 1, job.recording().name());
    task.mutable_page()->mutable_recording()->set_name(file);
    AddTask(file, task, plan);
    Task::Index::Video& video = *index.mutable_index()->add_videos();
    video.set_file(file);
    for (const std::string& key : task.page().keys()) {
      Task::Index::Entry& entry = *video.add_entries();
      entry.set_key(key);
      entry.set_name(entries[key].name);
      entry.set_group(SectionOf(entries[key]));
    }
  }
  AddIndex(index, plan);
}

void AddSheetPage(const Job& job, const SheetPage& page, const std::string& file, SheetFolder& folder,
                  v1::Plan& plan) {
  Task spec;
  Task::SheetPage& own = *spec.mutable_sheet_page();
  own.mutable_names()->Assign(page.names.begin(), page.names.end());
  own.set_columns(page.grid.x);
  own.set_rows(page.grid.y);
  *own.mutable_recording() = job.recording();
  own.mutable_recording()->set_name(file);
  if (job.has_hold_frame()) own.set_hold_frame(job.hold_frame());
  v1::PlannedTask& task = AddTask(file, spec, plan);
  task.set_root(job.sheets());
  for (const std::string& input : folder.FilesOf(page.names)) task.add_inputs(std::string(FileNameOf(input)));
}

void PlanSheets(const Job& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  Problems& problems = context.problems();
  const SheetSelection selection = SelectSheets(job, inputs, problems);
  if (problems.has_errors()) return;
  context.Count("pages", static_cast<double>(selection.page_count));
  SheetFolder folder(inputs, job.sheets(), problems);
  if (!job.all_pages()) {
    for (size_t i = 0; i < selection.pages.size(); ++i)
      AddSheetPage(job, selection.pages[i], NameOfPage(i + 1, job.recording().name()), folder, plan);
    return OwnPages(job, plan);
  }
  Task index;
  for (const SheetPage& page : selection.pages) {
    Task::Index::Video& video = *index.mutable_index()->add_videos();
    video.set_file(PageName(index.index().videos_size(), job.recording().name()));
    AddSheetPage(job, page, video.file(), folder, plan);
    for (const std::string& name : page.names) {
      Task::Index::Entry& entry = *video.add_entries();
      entry.set_key(name);
      entry.set_group(KindOfSheet(name));
    }
  }
  AddIndex(index, plan);
}

// Each is loaded once, with every action, so that vignettes share their poses.
class Troupe {
 public:
  Troupe(const InputTree& inputs, Problems& problems) : inputs_(inputs), problems_(problems) {}

  std::shared_ptr<const Character> Get(const std::string& name, const std::string& weapon) {
    std::shared_ptr<const Character>& character = characters_[{name, weapon}];
    if (!character) {
      character = LoadCharacter(
          {.who = {name}, .weapon = {weapon}, .actions = {kActionNames.begin(), kActionNames.end()}}, inputs_,
          pictures_, problems_);
    }
    return character;
  }

 private:
  const InputTree& inputs_;
  Problems& problems_;
  PictureCache pictures_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Character>> characters_;
};

absl::Status FilmPage(const Task::Page& page, const InputTree& inputs, Context& context,
                      OutputTree& outputs) {
  Problems& problems = context.problems();
  const std::optional<RecordingSettings> settings = ReadRecording(page.recording(), problems);
  if (!settings) return absl::OkStatus();
  // The plan has reported their faults, against the files that they came from.
  Problems known;
  const EffectLibrary library(page.definitions(), known);
  const StageOptions setting{.hour = settings->hour.value_or(StageOptions().hour)};
  const auto texel = static_cast<float>(1 / setting.projection.px_per_unit);
  // A cell, less the width and the height of a body.
  const glm::vec2 room = glm::max(
      glm::vec2(settings->width, settings->height) * texel / static_cast<float>(std::max(page.side(), 1)) -
          glm::vec2(2, 2.6F),
      1.0F);
  Troupe troupe(inputs, problems);
  std::deque<Vignette> vignettes;
  std::vector<Panel> panels;
  for (const std::string& key : page.keys()) {
    const Effect effect = library.FindEffect(key, {}).value_or(Effect());
    const CatalogueEntry entry = library.EntryOf(key, effect);
    Performance show{
        .effect = effect,
        .spawn = {.palette = page.palette().empty() ? std::nullopt : library.FindPalette(page.palette(), {}),
                  .seed = SeedOf(page.seed())},
        .staging = entry.staging,
        .caster = troupe.Get("fighter", entry.weapon),
        .target = troupe.Get(entry.staging.allies ? "fighter" : "creature", "none"),
        .room = room};
    if (problems.has_errors()) return absl::OkStatus();
    panels.push_back({&vignettes.emplace_back(std::move(show), texel), entry.name});
  }
  context.Count("effects", page.keys_size());
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const std::unique_ptr<Movie> movie =
      NewToonMovie(*device, panels, glm::ivec2(page.side()), ScreenOf(*settings), setting);
  return RecordMovie(*movie, *settings, /*done_before=*/0, context, outputs);
}

absl::Status FilmSheets(const Task::SheetPage& page, const InputTree& inputs, Context& context,
                        OutputTree& outputs) {
  Problems& problems = context.problems();
  const std::optional<RecordingSettings> settings = ReadRecording(page.recording(), problems);
  SheetLoader loader(inputs, problems);
  Troupe troupe(inputs, problems);
  std::deque<Showcase> showcases;
  std::vector<Panel> panels;
  for (const std::string& name : page.names()) {
    const Sheet* sheet = loader.Load("", name);
    if (problems.has_errors()) continue;
    showcases.emplace_back(*sheet, troupe.Get("fighter", "none"), troupe.Get("creature", "none"),
                           page.has_hold_frame() ? std::optional(page.hold_frame()) : std::nullopt);
    panels.push_back({&showcases.back(), name});
  }
  if (problems.has_errors()) return absl::OkStatus();
  context.Count("sheets", page.names_size());
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const std::unique_ptr<Movie> movie =
      NewToonMovie(*device, panels, {page.columns(), page.rows()}, ScreenOf(*settings),
                   {.hour = settings->hour.value_or(StageOptions().hour)});
  return RecordMovie(*movie, *settings, /*done_before=*/0, context, outputs);
}

class GalleryRunner : public TypedRunner<Job, Task> {
 public:
  absl::Status Plan(const Job& job, const InputTree& inputs, Context& context, v1::Plan& plan) override {
    if (job.has_sheets()) {
      PlanSheets(job, inputs, context, plan);
      return absl::OkStatus();
    }
    Problems& problems = context.problems();
    const EffectLibrary library(inputs, {{job.effects().begin(), job.effects().end()}, job.catalogue()},
                                problems);
    if (problems.has_errors()) return absl::OkStatus();
    const Selection selection =
        Select(library, std::vector<std::string>(job.selectors().begin(), job.selectors().end()),
               job.all_pages(), problems);
    if (problems.has_errors()) return absl::OkStatus();
    context.Count("pages", static_cast<double>(selection.pages));
    const std::span keys = selection.keys;
    if (job.all_pages()) {
      PlanAllPages(job, library, keys, plan);
      return absl::OkStatus();
    }
    // The end of a longer run keeps its size.
    const int side = selection.pages > 1 ? 3 : SideFor(keys.size());
    for (size_t first = 0; first < keys.size(); first += kPerPage) {
      Task task = PageTask(job, library, keys.subspan(first, std::min(kPerPage, keys.size() - first)), side);
      const std::string file = NameOfPage(first / kPerPage + 1, job.recording().name());
      task.mutable_page()->mutable_recording()->set_name(file);
      AddTask(file, task, plan);
    }
    OwnPages(job, plan);
    return absl::OkStatus();
  }

  absl::Status Run(const Task& task, const InputTree& inputs, Context& context,
                   OutputTree& outputs) override {
    if (task.has_page()) return FilmPage(task.page(), inputs, context, outputs);
    if (task.has_sheet_page()) return FilmSheets(task.sheet_page(), inputs, context, outputs);
    return outputs.Write("index.html", IndexPage(task.index()));
  }

  bool Draws() const override { return true; }
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<GalleryRunner>(); }

}  // namespace kiln::gallery
