#include "jobs/gallery/plan.h"

#include <fmt/core.h>

#include "base/tree_path.h"
#include "jobs/gallery/pages.h"
#include "jobs/gallery/selection.h"
#include "jobs/gallery/sheet_pages.h"
#include "jobs/kit/effect_sheets.h"

namespace kiln::gallery {
namespace {

class Planner {
 public:
  using Task = v1::GalleryTask;

  Planner(const v1::GalleryJob& job, const InputTree& inputs, Context& context, v1::Plan& plan)
      : job_(job), inputs_(inputs), context_(context), problems_(context.problems()), plan_(plan) {}

  void Plan() {
    job_.has_sheets() ? PlanSheetPages() : PlanEffects();
    if (job_.has_sheet()) return;
    if (job_.all_pages() && !plan_.tasks().empty()) AddTask("index.html", index_, plan_);
    // The files make one set, so that a shorter run leaves none of a longer one's pages behind.
    for (v1::PlannedTask& task : *plan_.mutable_tasks())
      AddToFileSet(task, job_.all_pages() ? "gallery" : "pages " + RecordingOf(job_).name());
  }

 private:
  // Returns a task with only the options that all share, so that other effects leave its key alone.
  Task NewTask() const {
    Task task;
    v1::GalleryJob& job = *task.mutable_job() = job_;
    job.clear_selectors();
    job.clear_effects();
    job.clear_catalogue();
    job.clear_all_pages();
    job.clear_sheets();
    job.clear_sheet();
    job.clear_recording();
    return task;
  }

  // Adds the next page to the index, and returns its task. With --all-pages the files are "page_01.mp4" and
  // so on. Otherwise the first has the recording's name, such as "fire.mp4", and the second is "fire_2.mp4".
  Task NewPage(glm::ivec2 grid) {
    Task::Index::Video& video = *index_.mutable_index()->add_videos();
    video.set_columns(grid.x);
    video.set_rows(grid.y);
    const int page = index_.index().videos_size();
    v1::Recording recording = RecordingOf(job_);
    std::string& name = *recording.mutable_name();
    if (job_.all_pages()) {
      name = fmt::format("page_{:02}{}", page, name.ends_with(".webm") ? ".webm" : ".mp4");
    } else if (page > 1) {
      name.insert(name.rfind('.'), fmt::format("_{}", page));
    }
    video.set_file(name);
    Task task = NewTask();
    *task.mutable_job()->mutable_recording() = recording;
    return task;
  }

  // Lists something on the page that was added last.
  void AddEntry(const std::string& key, const std::string& name, const std::string& group) {
    Task::Index::Entry& entry = *index_.mutable_index()->mutable_videos()->rbegin()->add_entries();
    entry.set_key(key);
    entry.set_name(name);
    entry.set_group(group);
  }

  EffectNeeds NeedsOf(const EffectLibrary& library, std::span<const std::string> keys) const {
    return NeedsOfEffects(library, keys, job_.palette(), CastingOf(job_), job_.options(), inputs_, problems_);
  }

  void PlanEffects() {
    const EffectLibrary library(inputs_, {{job_.effects().begin(), job_.effects().end()}, job_.catalogue()},
                                problems_);
    if (problems_.has_errors()) return;
    Selection selection =
        Select(library, std::vector<std::string>(job_.selectors().begin(), job_.selectors().end()),
               job_.all_pages(), problems_);
    std::vector<Effect> effects;
    // An effect that has none of the parts that were asked for is left out.
    std::erase_if(selection.keys, [&](const std::string& key) {
      return PartsAskedFor(effects.emplace_back(library.FindEffect(key, {}).value_or(Effect())),
                           job_.options())
          .empty();
    });
    if (!problems_.has_errors()) CheckRequest(effects, CastingOf(job_), job_.options(), inputs_, problems_);
    if (problems_.has_errors()) return;
    job_.has_sheet() ? PlanBakes(library, selection.keys) : PlanEffectPages(library, selection);
  }

  void PlanBakes(const EffectLibrary& library, std::span<const std::string> keys) {
    EffectSheetPlanner planner(job_.options(), job_.recording(), problems_);
    for (const std::string& key : keys) {
      Task task = NewTask();
      *task.mutable_sheets() = planner.Order(key, library.FindEffect(key, {}).value_or(Effect()));
      const EffectNeeds needs = NeedsOf(library, {&key, 1});
      *task.mutable_excerpts() = needs.excerpts;
      planner.AddOrder(task.sheets(), task, needs, inputs_, plan_);
    }
    const v1::GalleryJob::Sheet& sheet = job_.sheet();
    planner.AddIndex(Task(), sheet.has_packed_folder() ? std::optional(sheet.packed_folder()) : std::nullopt,
                     inputs_, plan_);
  }

  void PlanEffectPages(const EffectLibrary& library, const Selection& selection) {
    context_.Count("pages", static_cast<double>(selection.pages));
    std::map<std::string, CatalogueEntry> entries;
    for (const CatalogueEntry& entry : library.Catalogue()) entries[entry.key] = entry;
    const std::span all = selection.keys;
    for (size_t first = 0; first < all.size(); first += kPerPage) {
      const std::span keys = all.subspan(first, std::min(kPerPage, all.size() - first));
      const EffectNeeds needs = NeedsOf(library, keys);
      // The last of several pages keeps the grid of the others, even if it is not full.
      const bool is_full_grid = job_.all_pages() || selection.pages > 1 || !job_.contact_sheet().empty();
      const int side = is_full_grid ? 3 : SideFor(all.size());
      Task task = NewPage({side, side});
      task.mutable_page()->mutable_keys()->Assign(keys.begin(), keys.end());
      task.mutable_page()->set_side(side);
      *task.mutable_excerpts() = needs.excerpts;
      AssignInputs(needs.files, inputs_, AddTask(task.job().recording().name(), task, plan_));
      for (const std::string& key : keys) AddEntry(key, entries[key].name, SectionOf(entries[key]));
    }
  }

  void PlanSheetPages() {
    const SheetSelection selection = SelectSheets(job_, inputs_, problems_);
    if (problems_.has_errors()) return;
    context_.Count("pages", static_cast<double>(selection.page_count));
    SheetFolder folder(inputs_, job_.sheets(), problems_);
    for (const SheetPage& page : selection.pages) {
      Task task = NewPage(page.grid);
      task.mutable_job()->set_sheets(job_.sheets());
      task.mutable_sheet_page()->mutable_names()->Assign(page.names.begin(), page.names.end());
      task.mutable_sheet_page()->set_columns(page.grid.x);
      task.mutable_sheet_page()->set_rows(page.grid.y);
      std::vector<std::string> files = FilesOfCasting(CastingOf(job_), inputs_);
      std::ranges::copy(folder.FilesOf(page.names), std::back_inserter(files));
      AssignInputs(files, inputs_, AddTask(task.job().recording().name(), task, plan_));
      for (const std::string& name : page.names) AddEntry(name, "", KindOfSheet(name));
    }
  }

  const v1::GalleryJob& job_;
  const InputTree& inputs_;
  Context& context_;
  Problems& problems_;
  v1::Plan& plan_;
  Task index_;
};

}  // namespace

absl::Status PlanJob(const v1::GalleryJob& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  Planner(job, inputs, context, plan).Plan();
  return absl::OkStatus();
}

}  // namespace kiln::gallery
