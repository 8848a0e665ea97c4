#include "jobs/kit/html.h"

#include <fmt/core.h>

#include "base/text.h"
#include "render/embedded.h"

namespace kiln {

std::string EscapedForHtml(std::string_view text, size_t max_bytes) {
  std::string escaped;
  for (const char letter : Printable(text, max_bytes)) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

std::string FilledPage(const std::string& name, const std::map<std::string, std::string>& parts) {
  std::string page(EmbeddedFile(name + ".html"));
  const auto fill = [&](const std::string& part, const std::string& html) {
    const std::string mark = fmt::format("<!-- {} -->\n", part);
    page.replace(page.find(mark), mark.size(), html);
  };
  // The two scripts become one module, so the import of page.js on the first line is left out.
  const std::string_view script = EmbeddedFile(name + ".js");
  fill("script", fmt::format("<script type=\"module\">\n{}{}</script>\n", EmbeddedFile("page.js"),
                             script.substr(script.find('\n'))));
  for (const auto& [part, html] : parts) fill(part, html);
  return page;
}

}  // namespace kiln
