// Lists the files that sources need, on the submitter's machine.
#pragma once

#include "jobs/kit/input_list.h"

namespace kiln::sheets {

// Each is a file or a folder. Scripts may include only what lies in or below the folders of these.
void AddSources(const std::vector<Path>& sources, InputList& inputs);

// What `kiln check` needs beside a file, if it is a source of sheets; or the scripts of a folder.
void AddCompanions(const std::string& file, InputList& inputs);

}  // namespace kiln::sheets
