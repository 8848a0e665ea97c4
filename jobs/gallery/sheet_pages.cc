#include "jobs/gallery/sheet_pages.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "jobs/gallery/selection.h"
#include "jobs/kit/effect_options.h"
#include "jobs/kit/options.h"
#include "jobs/kit/recording/settings.h"
#include "render/sheets/showcase_layout.h"

namespace kiln::gallery {
namespace {

constexpr int kMostToASide = 3;

// Sorts sheets by kind. Zones, which need the most room, come after the other usual kinds.
std::vector<std::string> InOrder(std::vector<std::string> names) {
  constexpr std::array kKinds = {"proj", "hit", "state", "zone"};
  std::ranges::stable_sort(names, {}, [&](const std::string& name) {
    return std::pair(std::ranges::find(kKinds, KindOfSheet(name)), name.find("_r2") != std::string::npos);
  });
  return names;
}

std::vector<std::string> Matching(const std::vector<std::string>& selectors,
                                  const std::vector<std::string>& all, Problems& problems) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const std::string& selector : selectors) {
    bool matched = false;
    for (const std::string& name : all) {
      if (selector != "all" && selector != KindOfSheet(name) && !MatchesGlob(selector, name)) continue;
      matched = true;
      if (seen.insert(name).second) names.push_back(name);
    }
    if (matched) continue;
    problems.Error("unknown-selector", {},
                   fmt::format("\"{}\" matches no sheet; the nearest is {}", Printable(selector, 100),
                               NearestName(selector.substr(0, 100),
                                           std::vector<std::string_view>(all.begin(), all.end()))));
  }
  return names;
}

// Returns the most columns and rows that a page can have and still show this sheet whole.
glm::ivec2 GridFor(const std::string& name, glm::ivec2 screen, const Projection& view, SheetFolder& folder,
                   Problems& problems) {
  std::vector<const SheetOptions*> group;
  for (const std::string& each : folder.GroupOf(name)) group.push_back(folder.Find(each));
  if (group.empty()) return {1, 1};
  const Rect bounds = LayOutShowcase(group, view).bounds;
  const glm::ivec2 grid = (screen + 1) / (glm::ivec2(bounds.width, bounds.height) + 1);
  if (std::min(grid.x, grid.y) == 0)
    problems.Warning(
        "cut-off", {},
        fmt::format("{} needs --size {}x{} to be seen whole", name, bounds.width, bounds.height));
  return glm::clamp(grid, 1, kMostToASide);
}

}  // namespace

std::string KindOfSheet(const std::string& name) {
  return name.find('_') == std::string::npos ? "" : name.substr(0, name.find('_'));
}

Projection ViewOfSheet(const SheetOptions* options, const v1::GalleryJob& job) {
  if (options != nullptr && options->projection) return *options->projection;
  return ProjectionOf(job.options(), WithDefaults(job).tile_texels());
}

SheetSelection SelectSheets(const v1::GalleryJob& job, const InputTree& inputs, Problems& problems) {
  const std::vector<std::string> all = InOrder(SheetsIn(inputs, job.sheets()));
  if (all.empty()) {
    problems.Error("missing-file", {job.sheets().empty() ? "." : job.sheets()},
                   "there are no sheets here; name a folder that `kiln sheets` wrote");
    return {};
  }
  std::vector<std::string> selectors;
  std::vector<std::string> pages;
  for (const std::string& selector : job.selectors())
    (selector.starts_with("page:") ? pages : selectors).push_back(selector);
  const RecordingSettings settings = SettingsOf(job.recording()).value_or(RecordingSettings());
  SheetFolder folder(inputs, job.sheets(), problems);
  SheetSelection selection;
  for (const std::string& name : selectors.empty() ? all : Matching(selectors, all, problems)) {
    const Projection view = ViewOfSheet(folder.Find(name), job);
    const glm::ivec2 own = GridFor(name, {settings.width, settings.height}, view, folder, problems);
    const glm::ivec2 shared =
        selection.pages.empty() ? glm::ivec2(0) : glm::min(own, selection.pages.back().grid);
    if (selection.pages.empty() || std::ssize(selection.pages.back().names) >= shared.x * shared.y ||
        selection.pages.back().projection != view)
      selection.pages.push_back({.grid = own, .projection = view});
    SheetPage& page = selection.pages.back();
    page.grid = glm::min(page.grid, own);
    page.names.push_back(name);
  }
  selection.page_count = selection.pages.size();
  // A page that is not full gets a coarser grid, which gives its sheets more room.
  for (SheetPage& page : selection.pages) {
    const auto count = static_cast<int>(page.names.size());
    const glm::ivec2 roomy = glm::min(page.grid, SideFor(count));
    if (roomy.x * roomy.y >= count) page.grid = roomy;
    page.grid.y = CeilDivide(count, page.grid.x);
  }
  if (const std::optional<size_t> page = ReadPage(pages, selection.page_count, problems))
    selection.pages = {selection.pages[*page]};
  return selection;
}

}  // namespace kiln::gallery
