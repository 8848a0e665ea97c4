#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kiln {

// Escapes text for use in an element or in a quoted attribute.
std::string EscapedForHtml(std::string_view text);

// Returns a page of assets/pages, with each comment such as <!-- rows --> replaced by the HTML of that name.
std::string FilledPage(std::string_view file, const std::map<std::string, std::string>& parts);

}  // namespace kiln
