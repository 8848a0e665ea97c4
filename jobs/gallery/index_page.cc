#include "jobs/gallery/index_page.h"

#include <fmt/core.h>

#include "jobs/kit/html.h"

namespace kiln::gallery {

std::string IndexPage(const v1::GalleryTask::Index& index) {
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

}  // namespace kiln::gallery
