#pragma once

#include <functional>

#include "jobs/input_list.h"
#include "jobs/trees.h"

namespace kiln {

// The files that a model may read, as references from it. `read` gives the content of such a reference, or
// "".
std::vector<std::string> ReferencesOfModel(std::string_view bytes, std::string_view file_name,
                                           const std::function<std::string(const std::string&)>& read);

// Adds those files, for a model that has itself been added.
void AddModelNeeds(const Path& model, InputList& inputs);

// As InputList::AddMatches, but of the files that a glob matches it adds only the models.
std::vector<Path> AddModelsMatching(const Path& from, std::string_view reference, InputList& inputs);

// For planning: appends a model of the tree, and those of its files that the tree has.
void AddFilesOfModel(const std::string& model, const InputTree& inputs, std::vector<std::string>& files);

}  // namespace kiln
