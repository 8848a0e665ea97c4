#pragma once

#include "formats/model/outline.h"
#include "formats/trees.h"
#include "jobs/kit/input_list.h"

namespace kiln {

// The files that a model may read, as references from it.
std::vector<std::string> ReferencesOfModel(std::string_view bytes, std::string_view file_name,
                                           const ReadReference& read);

// Checking a model reads every file that it names, and drawing it only those that show.
enum class ModelUse { kDraw, kCheck };

// Adds the files that such a use reads, for a model that has itself been added.
void AddModelNeeds(const Path& model, InputList& inputs, ModelUse use = ModelUse::kDraw);

// For planning: appends a model of the tree, and those of its files that the tree has.
void AddFilesOfModel(const std::string& model, const InputTree& inputs, std::vector<std::string>& files);

}  // namespace kiln
