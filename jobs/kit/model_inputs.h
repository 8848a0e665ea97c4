// Lists the files that a model reads: on the client, to send them, and in a plan, to give them to a task.
#pragma once

#include "formats/model/outline.h"
#include "formats/trees.h"
#include "jobs/kit/input_list.h"

namespace kiln {

// Adds the files that `use` reads of a model that has itself been added.
void AddModelNeeds(const Path& model, InputList& inputs, ModelUse use = ModelUse::kDraw);

// Returns the references from a model of the tree to the files that it may read.
std::vector<std::string> ReferencesOfModel(const std::string& model, const InputTree& inputs);

// Appends the model's path, and those of the files that its references lead to.
void AddFilesOfModel(const std::string& model, const InputTree& inputs, std::vector<std::string>& files);

}  // namespace kiln
