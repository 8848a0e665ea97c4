// The steps of a sheets job.
#pragma once

#include "jobs/kit/job.h"
#include "jobs/sheets/source.h"

namespace kiln::sheets {

// What the job's paths hold or stand for, in order. `packed` is the files of sheets that were packed earlier.
std::vector<SourceSpec> FindSources(const v1::SheetsJob& job, const std::set<std::string>& packed,
                                    const InputTree& inputs, Problems& problems);

// Whether a picture is a whole animation, and so neither a strip nor one of a series.
bool IsAnimatedSource(const std::string& file, const InputTree& inputs);

// Whether a file that is named as Aseprite's are is another program's, or is there by its name alone.
bool IsOtherAseFile(const std::string& file, const InputTree& inputs);

// Those in the folders that the job names.
std::vector<std::string> FindOptionsFiles(const v1::SheetsJob& job, const std::set<std::string>& packed,
                                          const InputTree& inputs);

absl::Status PlanSheets(const v1::SheetsJob& job, const InputTree& inputs, Context& context, v1::Plan& plan);

using SheetSink = std::function<absl::Status(const std::string& name, const Sheet& sheet)>;

// Makes the task's sheets one at a time. After an error it only looks for more.
absl::Status PackSheets(const v1::SheetsTask& task, const InputTree& inputs, Context& context,
                        const SheetSink& sink);

std::vector<Validator> Validators();

}  // namespace kiln::sheets
