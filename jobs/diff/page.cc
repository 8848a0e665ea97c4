// Writes the report's index.html. Its script plays, enlarges and moves the panels, by the figures that it
// finds here.
#include <fmt/core.h>

#include "base/text.h"
#include "formats/document/json_writer.h"
#include "jobs/diff/steps.h"
#include "jobs/kit/html.h"

namespace kiln::diff {
namespace {

JsonValue PanelJson(const Finding::Panel& panel) {
  return JsonValue::Object({{"width", panel.width()},
                            {"height", panel.height()},
                            {"columns", panel.columns()},
                            {"facings", panel.facings()},
                            {"seconds", JsonValue::ArrayOf(panel.seconds())}});
}

JsonValue SpotJson(const Finding::Spot& spot) {
  return JsonValue::Array({spot.x(), spot.y(), spot.step(), spot.facing(), double{spot.error()}});
}

std::string AttributeOf(const JsonValue& json) {
  std::string text = json.OnOneLine().Text();
  text.pop_back();
  return EscapedForHtml(text, SIZE_MAX);
}

std::string FigureOf(const Finding::Panel& panel) {
  const char* caption = panel.role() == "heat"       ? "Error: yellow is worst"
                        : panel.role() == "accepted" ? "Accepted"
                                                     : "Captured";
  return fmt::format(
             R"(<figure data-panel="{0}"><figcaption><a href="{1}">{2}</a></figcaption>)"
             R"(<div class="view"><div class="cell"><img src="{1}" alt="{2}" loading="lazy"></div></div></figure>)",
             AttributeOf(PanelJson(panel)), panel.file(), caption) +
         '\n';
}

std::string SectionOf(const Finding& finding, const std::vector<std::string>& sources) {
  std::string html = fmt::format(
      "<section data-facings=\"{0}\" data-spots=\"{1}\">\n<h2><span class=\"{2}\">{2}</span> "
      "{3}</h2>\n<p>{4}</p>\n",
      AttributeOf(JsonValue::ArrayOf(finding.facings())),
      AttributeOf(JsonValue::ArrayOf(finding.spots(), SpotJson)), NameOf(finding.kind()),
      EscapedForHtml(TitleOf(finding)), EscapedForHtml(finding.message()));
  if (!sources.empty()) html += fmt::format("<p>Baked from {}</p>\n", EscapedForHtml(JoinNames(sources, 8)));
  html += "<div class=\"panels\">\n";
  for (const Finding::Panel& panel : finding.panels()) html += FigureOf(panel);
  return html + "</div>\n</section>\n";
}

}  // namespace

std::string PageOf(const v1::DiffTask& task, const std::vector<Finding>& findings) {
  std::string sections;
  for (const Finding& finding : findings) {
    if (finding.kind() != Finding::KIND_ALIKE) sections += SectionOf(finding, SourcesOf(finding, task));
  }
  const std::string heading =
      fmt::format("<h1>{} against {}</h1>\n<p>{}</p>\n", EscapedForHtml(task.job().accepted_label()),
                  EscapedForHtml(task.job().captured_label()), Tally(task, findings));
  return FilledPage("diff", {{"heading", heading}, {"findings", sections}});
}

}  // namespace kiln::diff
