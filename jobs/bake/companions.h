#pragma once

#include <string>

#include "jobs/kit/input_list.h"

namespace kiln::bake {

// What `kiln check` needs beside a file, if it is a bake.json: its models, and their own files.
void AddCompanions(const std::string& file, InputList& inputs);

}  // namespace kiln::bake
