// Lists the files that sources need, on the submitter's machine.
#pragma once

#include "jobs/kit/input_list.h"

namespace kiln::sheets {

// Adds each source, which is a file or a folder, with what it needs. Scripts may include only what lies in or
// below the sources' folders.
void AddSources(const std::vector<Path>& sources, InputList& inputs);

// Adds what `kiln check` needs too: the files that a source of sheets reads, or the scripts of a folder.
void AddCompanions(const std::string& file, InputList& inputs);

}  // namespace kiln::sheets
