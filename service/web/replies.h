#pragma once

#include <httplib.h>

#include "base/status.h"

namespace kiln {

// Answers with a line of plain text.
void Say(httplib::Response& response, int status, const std::string& text);
// Answers with the HTTP status that is nearest to the error, and its message as plain text.
void Refuse(httplib::Response& response, const absl::Status& status);

// Returns the media type for a file's extension. An unknown one gets the type that browsers download.
std::string MediaTypeOf(std::string_view path);

}  // namespace kiln
