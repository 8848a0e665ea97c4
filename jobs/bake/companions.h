#pragma once

#include <string>

#include "jobs/kit/input_list.h"

namespace kiln::bake {

// If `file` is a bake.json, adds its models and their files, which `kiln check` needs too.
void AddCompanions(const std::string& file, InputList& inputs);

}  // namespace kiln::bake
