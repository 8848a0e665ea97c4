#pragma once

#include <functional>

#include "jobs/input_list.h"

namespace kiln {

// The files that a model may read, as references from it. `read` gives the content of such a reference, or
// "".
std::vector<std::string> ReferencesOfModel(std::string_view bytes, std::string_view file_name,
                                           const std::function<std::string(const std::string&)>& read);

// Checking a model reads every file that it names, and drawing it only those that show.
enum class ModelUse { kDraw, kCheck };

// Adds the files that such a use reads, for a model that has itself been added.
void AddModelNeeds(const Path& model, InputList& inputs, ModelUse use = ModelUse::kDraw);

}  // namespace kiln
