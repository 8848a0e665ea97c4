#include "jobs/kit/html.h"

#include <fmt/core.h>

#include "base/text.h"
#include "render/embedded.h"

namespace kiln {

std::string EscapedForHtml(std::string_view text) {
  std::string escaped;
  for (const char letter : Printable(text)) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

std::string FilledPage(std::string_view file, const std::map<std::string, std::string>& parts) {
  std::string page(EmbeddedFile(file));
  for (const auto& [name, html] : parts) {
    const std::string mark = fmt::format("<!-- {} -->\n", name);
    page.replace(page.find(mark), mark.size(), html);
  }
  return page;
}

}  // namespace kiln
