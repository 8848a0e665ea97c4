#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kiln {

// Escapes text for use in an element or in a quoted attribute. What is past `max_bytes` becomes an ellipsis.
std::string EscapedForHtml(std::string_view text, size_t max_bytes = 4000);

// Returns the page NAME.html of assets/pages, with each comment such as <!-- rows --> replaced by the HTML of
// that name. It holds its scripts, which are page.js and NAME.js, so that it works as a lone file.
std::string FilledPage(const std::string& name, const std::map<std::string, std::string>& parts);

}  // namespace kiln
