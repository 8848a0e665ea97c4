// Writes the survey's index.html. The page is complete without its script, which only hides and sorts rows.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "jobs/kit/html.h"
#include "jobs/survey/steps.h"

namespace kiln::survey {
namespace {

using Row = Task::Page::Row;

std::string Element(std::string_view tag, std::string_view text) {
  std::string html;
  // A long path may then break between its parts.
  for (const char letter : EscapedForHtml(text))
    html += letter == '/' || letter == '_' ? std::string{letter} + "<wbr>" : std::string{letter};
  return fmt::format("<{0}>{1}</{0}> ", tag, html);
}

// Returns an HTML list of the texts, without repeats. A long list is folded away.
std::string ListOf(const std::vector<std::string>& texts) {
  constexpr size_t kMostShown = 6;
  std::set<std::string> seen = {""};
  std::string items;
  for (const std::string& text : texts) items += seen.insert(text).second ? Element("li", text) : "";
  if (seen.size() - 1 <= kMostShown) return "<ul>" + items + "</ul>";
  return fmt::format("<details><summary>{} in all</summary><ul>{}</ul></details>", seen.size() - 1, items);
}

std::string RemarksOf(const Remarks& remarks) {
  const auto errors = std::ranges::count_if(remarks, &Task::Remark::is_error);
  std::string items;
  for (const Task::Remark& remark : remarks) {
    items += fmt::format("<li class=\"{0}\">{0}: {1}</li> ", remark.is_error() ? "error" : "warning",
                         EscapedForHtml(remark.text()));
  }
  if (remarks.size() <= 2) return "<ul>" + items + "</ul>";
  // A count of 0 is left out, since a search for "error" would find it.
  std::vector<std::string> counts;
  if (errors > 0) counts.push_back(CountOf(errors, "error"));
  if (errors < remarks.size()) counts.push_back(CountOf(remarks.size() - errors, "warning"));
  return fmt::format("<details><summary class=\"{}\">{}</summary><ul>{}</ul></details>",
                     errors > 0 ? "error" : "warning", JoinNames(counts), items);
}

// Returns a table cell. The page's script sorts its column by `key`.
std::string Cell(const std::string& html, const std::string& key) {
  return fmt::format("<td data-key=\"{}\">{}</td>", EscapedForHtml(key), html);
}

// Returns a cell that lists the texts, and is sorted by how many it lists.
std::string ListCell(const std::vector<std::string>& texts) {
  std::set<std::string> listed(texts.begin(), texts.end());
  listed.erase("");
  return Cell(ListOf(texts), std::to_string(listed.size()));
}

std::string FigureOf(const Task::Page::Part& part, const Task::Findings& found) {
  const std::string image = found.thumbnail().empty()
                                ? ""
                                : fmt::format(R"(<a href="{0}"><img src="{0}" alt="{1}" loading="lazy"></a>)",
                                              EscapedForHtml(found.thumbnail()), EscapedForHtml(part.file()));
  const std::string triangles = found.triangles() > 0 ? CountOf(found.triangles(), "triangle") : "";
  return fmt::format("<figure>{}<figcaption>{}{}{}</figcaption></figure>", image,
                     Element("code", part.file()), Element("span", part.caption()),
                     Element("span", part.caption().empty() ? "" : triangles));
}

std::string SizeCell(const Row& row, const Task::Findings& first) {
  if (first.size_size() < 3) {
    return Cell(row.repeat_m() > 0 ? fmt::format("{:.3g} m a repeat", row.repeat_m()) : "",
                fmt::format("{}", row.repeat_m()));
  }
  return Cell(fmt::format("{:.3g} × {:.3g} × {:.3g}", first.size(0), first.size(1), first.size(2)),
              fmt::format("{}", std::ranges::max(first.size())));
}

std::string UsesCell(const Row& row) {
  std::vector<std::string> lines;
  int64_t total = 0;
  for (const Task::Page::Use& use : row.uses()) {
    lines.push_back(fmt::format("{} × {}", use.count(), use.by()));
    total += use.count();
  }
  return Cell(ListOf(lines), std::to_string(total));
}

std::string RowOf(const Row& row, std::span<const Task::Findings> findings) {
  const auto findings_of = [&](int part) -> const Task::Findings& {
    const int look = part < row.parts_size() ? row.parts(part).look() : -1;
    return look >= 0 ? findings[look] : Task::Findings::default_instance();
  };
  std::string figures;
  std::vector<std::string> materials;
  std::vector<std::string> pictures(row.pictures().begin(), row.pictures().end());
  Remarks remarks = row.remarks();
  for (int part = 0; part < row.parts_size(); ++part) {
    const Task::Findings& found = findings_of(part);
    figures += FigureOf(row.parts(part), found);
    materials.insert(materials.end(), found.materials().begin(), found.materials().end());
    if (row.pictures().empty())
      pictures.insert(pictures.end(), found.pictures().begin(), found.pictures().end());
    remarks.MergeFrom(found.remarks());
  }
  const int64_t triangles = findings_of(0).triangles();
  const std::vector<std::string> credits(row.credits().begin(), row.credits().end());
  // Any error outweighs any number of warnings.
  const auto severity = 10'000 * std::ranges::count_if(remarks, &Task::Remark::is_error) + remarks.size();
  return "<tr>" + Cell(Element("b", row.name()) + Element("span", row.home()), row.name()) +
         Cell(EscapedForHtml(row.kind()), row.kind()) +
         Cell("<div>" + figures + "</div>", std::to_string(row.parts_size())) +
         Cell(triangles > 0 ? std::to_string(triangles) : "", std::to_string(triangles)) +
         SizeCell(row, findings_of(0)) + ListCell(materials) + ListCell(pictures) +
         Cell(ListOf(credits), JoinNames(credits)) + UsesCell(row) +
         Cell(RemarksOf(remarks), std::to_string(severity)) + "</tr>\n";
}

}  // namespace

std::string PageOf(const Task::Page& page, std::span<const Task::Findings> findings) {
  std::string packs;
  for (const Task::Page::Pack& pack : page.packs()) {
    packs += "<section>" + Element("h2", pack.name());
    for (const std::string& fact : pack.facts()) packs += Element("span", fact);
    packs += RemarksOf(pack.remarks()) + "</section>\n";
  }
  std::string rows;
  for (const Row& row : page.rows()) rows += RowOf(row, findings);
  return FilledPage("survey", {{"packs", packs}, {"rows", rows}});
}

}  // namespace kiln::survey
