#pragma once

#include <functional>

#include "jobs/input_list.h"

namespace kiln {

// The files that a model may read, as references from it. `read` gives the content of such a reference, or
// "".
std::vector<std::string> ReferencesOfModel(std::string_view bytes, std::string_view file_name,
                                           const std::function<std::string(const std::string&)>& read);

// Adds those files, for a model that has itself been added.
void AddModelNeeds(const Path& model, InputList& inputs);

}  // namespace kiln
