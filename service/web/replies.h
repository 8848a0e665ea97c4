#pragma once

#include <httplib.h>

#include "base/status.h"

namespace kiln {

void Say(httplib::Response& response, int status, const std::string& text);
// With the nearest HTTP status, and the message as plain text.
void Refuse(httplib::Response& response, const absl::Status& status);

// By its extension. What is not known is for downloading.
std::string MediaTypeOf(std::string_view path);

}  // namespace kiln
