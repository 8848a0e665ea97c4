// Runs a gallery's tasks: a page of effects or of sheets, the sheets of one effect, or an index.
#include <fmt/core.h>
#include <glm/common.hpp>

#include <deque>

#include "formats/limits.h"
#include "formats/sheet/loader.h"
#include "jobs/gallery/plan.h"
#include "jobs/gallery/sheet_pages.h"
#include "jobs/kit/effect_sheets.h"
#include "jobs/kit/html.h"
#include "jobs/kit/options.h"
#include "jobs/kit/recording/recorder.h"
#include "jobs/kit/sheet_index_task.h"
#include "render/sheets/showcase.h"

namespace kiln::gallery {
namespace {

using Job = v1::GalleryJob;
using Task = v1::GalleryTask;

// One moment of a vignette, for a contact sheet.
class Still : public StageAnimation {
 public:
  Still(const Vignette& vignette, double seconds) : vignette_(vignette), seconds_(seconds) {}

  StageFrame At(double /*seconds*/) const override { return vignette_.At(seconds_); }

 private:
  const Vignette& vignette_;
  double seconds_;
};

absl::Status RecordPanels(const std::vector<Panel>& panels, glm::ivec2 grid,
                          const RecordingSettings& settings, StageOptions stage, Context& context,
                          OutputTree& outputs) {
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  stage.hour = settings.hour.value_or(stage.hour);
  const std::unique_ptr<Movie> movie = NewToonMovie(*device, panels, grid, ScreenOf(settings), stage);
  return RecordMovie(*movie, settings, /*done_before=*/0, context, outputs);
}

// Draws a row of stills for each of a page's panels, which are of vignettes.
absl::Status RecordStills(const std::deque<Vignette>& vignettes, const std::vector<Panel>& page, int columns,
                          RecordingSettings settings, const StageOptions& stage, Context& context,
                          OutputTree& outputs) {
  std::deque<Still> stills;
  std::vector<Panel> panels;
  for (size_t row = 0; row < page.size(); ++row) {
    for (int column = 0; column < columns; ++column) {
      // Most happens at the start of an effect, so the stills lie closer together there.
      const double share = std::pow((column + 0.6) / columns, 1.4);
      const double since = share * 0.9 * vignettes[row].duration();
      panels.push_back({&stills.emplace_back(vignettes[row], vignettes[row].impact() + since),
                        column == 0 ? page[row].caption : fmt::format("{:.2f} s", since)});
    }
  }
  const glm::ivec2 grid(columns, page.size());
  const glm::ivec2 size = (glm::ivec2(settings.width, settings.height) + 1) / 3 * grid - 1;
  const glm::ivec2 zoomed = size * settings.zoom;
  if (std::max(zoomed.x, zoomed.y) > limits::kPictureSide ||
      int64_t{zoomed.x} * zoomed.y > limits::kPictureTexels)
    return context.Refuse("too-large", {},
                          fmt::format("the contact sheet would be {}x{}; lower --size, --zoom or --stills",
                                      zoomed.x, zoomed.y));
  settings.width = size.x;
  settings.height = size.y;
  return RecordPanels(panels, grid, settings, stage, context, outputs);
}

absl::Status RecordEffects(const Task& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  Problems& problems = context.problems();
  const Job job = WithDefaults(task.job());
  const std::optional<RecordingSettings> settings = ReadRecording(task.job().recording(), problems);
  if (!settings) return absl::OkStatus();
  const StageOptions stage = StageOptionsOf(job.options(), job.tile_texels(), inputs, problems);
  const int side = std::max(task.page().side(), 1);
  // The room for an effect, in tiles, is a panel less the width and the height of a character.
  const glm::vec2 room =
      glm::max(glm::vec2(glm::dvec2(settings->width, settings->height) / (side * stage.projection.Scale())) -
                   glm::vec2(2, 2.6F),
               1.0F);
  PerformanceLoader loader(task.excerpts(), CastingOf(job), inputs, problems);
  std::deque<Vignette> vignettes;
  std::vector<Panel> panels;
  for (const std::string& key : task.page().keys()) {
    PerformanceLoader::Loaded loaded = loader.Find(key, job.palette(), job.seed());
    loaded.show.room = room;
    loaded.show.spawn.part = PartsAskedFor(loaded.show.effect, job.options()).front();
    if (loader.Complete(loaded))
      panels.push_back(
          {&vignettes.emplace_back(std::move(loaded.show), stage.projection), loaded.entry.name});
  }
  if (problems.has_errors()) return absl::OkStatus();
  context.Count("effects", task.page().keys_size());
  if (job.contact_sheet().empty())
    return RecordPanels(panels, glm::ivec2(side), *settings, stage, context, outputs);
  return RecordStills(vignettes, panels, job.stills(), *settings, stage, context, outputs);
}

absl::Status BakeSheets(const Task& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  const Job job = WithDefaults(task.job());
  const StageOptions stage = StageOptionsOf(job.options(), job.tile_texels(), inputs, context.problems());
  Casting casting = CastingOf(job);
  casting.is_for_sheets = true;
  PerformanceLoader loader(task.excerpts(), std::move(casting), inputs, context.problems());
  PerformanceLoader::Loaded loaded = loader.Find(task.sheets().key(), job.palette(), job.seed());
  if (!loader.Complete(loaded)) return absl::OkStatus();
  context.Count("effects", 1);
  return WriteEffectSheets(task.sheets(), loaded.show, /*keeps_targets=*/false, job.options(), stage, context,
                           outputs);
}

absl::Status RecordSheets(const Task& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  Problems& problems = context.problems();
  const Job& job = task.job();
  const Task::SheetPage& page = task.sheet_page();
  const std::optional<RecordingSettings> settings = ReadRecording(job.recording(), problems);
  SheetLoader sheets(inputs, problems);
  // The figures are those of an effect that is cast with an empty hand, by a caster that stands idle.
  PerformanceLoader::Loaded figures{{.staging = {.clip = "idle"}}, {.weapon = "none"}};
  Casting casting = CastingOf(job);
  casting.is_for_sheets = true;
  PerformanceLoader({}, std::move(casting), inputs, problems).Complete(figures);
  StageOptions stage;
  std::deque<Showcase> showcases;
  std::vector<Panel> panels;
  for (const std::string& name : page.names()) {
    const Sheet* sheet = sheets.Load(job.sheets(), name);
    if (problems.has_errors()) continue;
    stage.projection = ViewOfSheet(&sheet->options, job);
    showcases.emplace_back(*sheet, figures.show.caster, figures.show.target,
                           job.has_hold_frame() ? std::optional(job.hold_frame()) : std::nullopt,
                           stage.projection);
    panels.push_back({&showcases.back(), name});
  }
  if (problems.has_errors()) return absl::OkStatus();
  context.Count("sheets", page.names_size());
  return RecordPanels(panels, {page.columns(), page.rows()}, *settings, stage, context, outputs);
}

// Returns a page that plays the videos beside it, and finds them by key. It needs no server or network.
std::string IndexPage(const Task::Index& index) {
  std::string page;
  int number = 0;
  for (const auto& video : index.videos()) {
    page += fmt::format(
        "<section style=\"--columns: {}; --rows: {}\">\n<h2>Page {}</h2>\n<div><video src=\"{}\" "
        "preload=\"none\" "
        "controls loop muted playsinline></video></div>\n<ol>\n",
        video.columns(), video.rows(), ++number, EscapedForHtml(video.file()));
    for (const auto& entry : video.entries()) {
      page += fmt::format("<li title=\"{}\"><code>{}</code> {}</li>\n", EscapedForHtml(entry.group()),
                          EscapedForHtml(entry.key()), EscapedForHtml(entry.name()));
    }
    page += "</ol>\n</section>\n";
  }
  return FilledPage("gallery", {{"pages", page}});
}

absl::Status RunTask(const Task& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  if (task.has_page()) return RecordEffects(task, inputs, context, outputs);
  if (task.has_sheet_page()) return RecordSheets(task, inputs, context, outputs);
  if (task.has_sheets()) return BakeSheets(task, inputs, context, outputs);
  if (task.has_index()) return outputs.Write("index.html", IndexPage(task.index()));
  return WriteSheetIndex(inputs, context, outputs);
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return RunnerOf(PlanJob, RunTask, {.draws = true}); }

}  // namespace kiln::gallery
