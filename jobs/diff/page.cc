#include <fmt/core.h>

#include "jobs/diff/steps.h"
#include "jobs/kit/html.h"

namespace kiln::diff {
namespace {

// Small pictures are enlarged by a whole number, up to about this width.
constexpr int kColumnPixels = 440;

std::string FigureOf(const Finding& finding, const char* name, const std::string& caption) {
  const int width = finding.width() * std::max(kColumnPixels / finding.width(), 1);
  return fmt::format(
             R"(<figure><figcaption>{2}</figcaption><a href="{0}-{1}.png"><img src="{0}-{1}.png" alt="{2}" )"
             R"(width="{3}" loading="lazy"{4}></a></figure>)",
             finding.pictures(), name, EscapedForHtml(caption), width,
             finding.width() <= kColumnPixels ? R"( class="small")" : "") +
         '\n';
}

}  // namespace

std::string PageOf(const v1::DiffJob& job, const std::vector<Finding>& findings, const std::string& summary) {
  constexpr std::array kKinds = {"alike", "different", "missing", "extra"};
  std::string sections;
  for (const Finding& finding : findings) {
    if (finding.kind() == Finding::KIND_ALIKE) continue;
    const std::string where = finding.where().empty() ? "" : finding.where() + ": ";
    sections += fmt::format("<section>\n<h2><span class=\"{0}\">{0}</span> {1}</h2>\n<p>{2}</p>\n<div>\n",
                            kKinds[finding.kind()], EscapedForHtml(finding.name()),
                            EscapedForHtml(where + finding.message()));
    if (!finding.pictures().empty())
      sections += FigureOf(finding, "accepted", "Accepted") + FigureOf(finding, "captured", "Captured");
    if (finding.has_heat_map()) sections += FigureOf(finding, "heat", "Error: yellow is worst");
    sections += "</div>\n</section>\n";
  }
  return FilledPage(
      "diff.html",
      {{"heading", fmt::format("<h1>{} against {}</h1>\n<p>{}</p>\n", EscapedForHtml(job.accepted_label()),
                               EscapedForHtml(job.captured_label()), EscapedForHtml(summary))},
       {"findings", sections}});
}

}  // namespace kiln::diff
