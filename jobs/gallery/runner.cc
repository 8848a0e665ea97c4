// Plans a task for each page, which holds only its own effects or sheets, and films it.
#include <fmt/core.h>
#include <glm/common.hpp>

#include <deque>

#include "base/tree_path.h"
#include "formats/effects/characters.h"
#include "formats/sheet/loader.h"
#include "jobs/gallery/selection.h"
#include "jobs/gallery/sheet_pages.h"
#include "jobs/kit/html.h"
#include "jobs/kit/job.h"
#include "jobs/kit/recording/recorder.h"
#include "render/effects/vignette.h"
#include "render/sheets/showcase.h"
#include "render/toon/toon_movie.h"

namespace kiln::gallery {
namespace {

using Job = v1::GalleryJob;
using Task = v1::GalleryTask;

// Adds the next page to the index, and returns its entry. With --all-pages the files are "page_01.mp4" and so
// on. Otherwise the first has the recording's name, such as "fire.mp4", and the second is "fire_2.mp4".
Task::Index::Video& AddVideo(const Job& job, Task::Index& index) {
  Task::Index::Video& video = *index.add_videos();
  const int page = index.videos_size();
  std::string name = job.recording().name();
  if (job.all_pages()) {
    name = fmt::format("page_{:02}{}", page, name.ends_with(".webm") ? ".webm" : ".mp4");
  } else if (page > 1) {
    name.insert(name.rfind('.'), fmt::format("_{}", page));
  }
  video.set_file(name);
  return video;
}

void PlanEffects(const Job& job, const InputTree& inputs, Context& context, Task::Index& index,
                 v1::Plan& plan) {
  Problems& problems = context.problems();
  const EffectLibrary library(inputs, {{job.effects().begin(), job.effects().end()}, job.catalogue()},
                              problems);
  if (problems.has_errors()) return;
  const Selection selection =
      Select(library, std::vector<std::string>(job.selectors().begin(), job.selectors().end()),
             job.all_pages(), problems);
  if (problems.has_errors()) return;
  context.Count("pages", static_cast<double>(selection.pages));
  std::map<std::string, CatalogueEntry> entries;
  for (const CatalogueEntry& entry : library.Catalogue()) entries[entry.key] = entry;
  const std::span all = selection.keys;
  for (size_t first = 0; first < all.size(); first += kPerPage) {
    const std::span keys = all.subspan(first, std::min(kPerPage, all.size() - first));
    Task::Index::Video& video = AddVideo(job, index);
    Task spec;
    Task::Page& page = *spec.mutable_page();
    page.mutable_keys()->Assign(keys.begin(), keys.end());
    page.set_definitions(library.Excerpt(keys, job.palette()));
    // The last of several pages keeps the grid of the others, even if it is not full.
    page.set_side(job.all_pages() || selection.pages > 1 ? 3 : SideFor(all.size()));
    *page.mutable_recording() = job.recording();
    page.mutable_recording()->set_name(video.file());
    page.set_palette(job.palette());
    page.set_seed(job.seed());
    AddTask(video.file(), spec, plan);
    for (const std::string& key : keys) {
      Task::Index::Entry& entry = *video.add_entries();
      entry.set_key(key);
      entry.set_name(entries[key].name);
      entry.set_group(SectionOf(entries[key]));
    }
  }
}

void PlanSheets(const Job& job, const InputTree& inputs, Context& context, Task::Index& index,
                v1::Plan& plan) {
  Problems& problems = context.problems();
  const SheetSelection selection = SelectSheets(job, inputs, problems);
  if (problems.has_errors()) return;
  context.Count("pages", static_cast<double>(selection.page_count));
  SheetFolder folder(inputs, job.sheets(), problems);
  for (const auto& [names, grid] : selection.pages) {
    Task::Index::Video& video = AddVideo(job, index);
    Task spec;
    Task::SheetPage& page = *spec.mutable_sheet_page();
    page.mutable_names()->Assign(names.begin(), names.end());
    page.set_columns(grid.x);
    page.set_rows(grid.y);
    *page.mutable_recording() = job.recording();
    page.mutable_recording()->set_name(video.file());
    if (job.has_hold_frame()) page.set_hold_frame(job.hold_frame());
    v1::PlannedTask& task = AddTask(video.file(), spec, plan);
    task.set_root(job.sheets());
    for (const std::string& input : folder.FilesOf(names)) task.add_inputs(std::string(FileNameOf(input)));
    for (const std::string& name : names) {
      Task::Index::Entry& entry = *video.add_entries();
      entry.set_key(name);
      entry.set_group(KindOfSheet(name));
    }
  }
}

// Loads each character once, with every action, so that a page's panels share their poses.
class CharacterCache {
 public:
  CharacterCache(const InputTree& inputs, Problems& problems) : inputs_(inputs), problems_(problems) {}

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

absl::Status RecordPanels(const std::vector<Panel>& panels, glm::ivec2 grid,
                          const RecordingSettings& settings, Context& context, OutputTree& outputs) {
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const std::unique_ptr<Movie> movie = NewToonMovie(*device, panels, grid, ScreenOf(settings),
                                                    {.hour = settings.hour.value_or(StageOptions().hour)});
  return RecordMovie(*movie, settings, /*done_before=*/0, context, outputs);
}

absl::Status RecordEffects(const Task::Page& page, const InputTree& inputs, Context& context,
                           OutputTree& outputs) {
  Problems& problems = context.problems();
  const std::optional<RecordingSettings> settings = ReadRecording(page.recording(), problems);
  if (!settings) return absl::OkStatus();
  // The plan has already reported the definitions' problems, against the files that they came from.
  Problems known;
  const EffectLibrary library(page.definitions(), known);
  const auto texel = static_cast<float>(1 / StageOptions().projection.px_per_unit);
  // The room for an effect, in tiles, is a panel less the width and the height of a character.
  const glm::vec2 room = glm::max(
      glm::vec2(settings->width, settings->height) * texel / static_cast<float>(std::max(page.side(), 1)) -
          glm::vec2(2, 2.6F),
      1.0F);
  CharacterCache characters(inputs, problems);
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
        .caster = characters.Get("fighter", entry.weapon),
        .target = characters.Get(entry.staging.allies ? "fighter" : "creature", "none"),
        .room = room};
    if (problems.has_errors()) return absl::OkStatus();
    panels.push_back({&vignettes.emplace_back(std::move(show), texel), entry.name});
  }
  context.Count("effects", page.keys_size());
  return RecordPanels(panels, glm::ivec2(page.side()), *settings, context, outputs);
}

absl::Status RecordSheets(const Task::SheetPage& page, const InputTree& inputs, Context& context,
                          OutputTree& outputs) {
  Problems& problems = context.problems();
  const std::optional<RecordingSettings> settings = ReadRecording(page.recording(), problems);
  SheetLoader loader(inputs, problems);
  CharacterCache characters(inputs, problems);
  std::deque<Showcase> showcases;
  std::vector<Panel> panels;
  for (const std::string& name : page.names()) {
    const Sheet* sheet = loader.Load("", name);
    if (problems.has_errors()) continue;
    showcases.emplace_back(*sheet, characters.Get("fighter", "none"), characters.Get("creature", "none"),
                           page.has_hold_frame() ? std::optional(page.hold_frame()) : std::nullopt);
    panels.push_back({&showcases.back(), name});
  }
  if (problems.has_errors()) return absl::OkStatus();
  context.Count("sheets", page.names_size());
  return RecordPanels(panels, {page.columns(), page.rows()}, *settings, context, outputs);
}

// Returns a page that plays the videos beside it, and finds them by key. It needs no server or network.
std::string IndexPage(const Task::Index& index) {
  std::string page;
  int number = 0;
  for (const auto& video : index.videos()) {
    page += fmt::format(
        "<section>\n<h2>Page {}</h2>\n<video src=\"{}\" preload=\"none\" controls loop muted "
        "playsinline></video>\n<ol>\n",
        ++number, EscapedForHtml(video.file()));
    for (const auto& entry : video.entries()) {
      page += fmt::format("<li title=\"{}\"><code>{}</code> {}</li>\n", EscapedForHtml(entry.group()),
                          EscapedForHtml(entry.key()), EscapedForHtml(entry.name()));
    }
    page += "</ol>\n</section>\n";
  }
  return FilledPage("gallery.html", {{"pages", page}});
}

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  Task index;
  (job.has_sheets() ? PlanSheets : PlanEffects)(job, inputs, context, *index.mutable_index(), plan);
  if (job.all_pages() && !plan.tasks().empty()) AddTask("index.html", index, plan);
  // The files make one set, so that a shorter run leaves none of a longer one's pages behind.
  for (v1::PlannedTask& task : *plan.mutable_tasks())
    AddToFileSet(task, job.all_pages() ? "gallery" : "pages " + job.recording().name());
  return absl::OkStatus();
}

absl::Status RunTask(const Task& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  if (task.has_page()) return RecordEffects(task.page(), inputs, context, outputs);
  if (task.has_sheet_page()) return RecordSheets(task.sheet_page(), inputs, context, outputs);
  return outputs.Write("index.html", IndexPage(task.index()));
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return RunnerOf(PlanJob, RunTask, {.draws = true}); }

}  // namespace kiln::gallery
