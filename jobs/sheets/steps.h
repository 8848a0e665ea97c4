#pragma once

#include "jobs/kit/job.h"
#include "jobs/sheets/source.h"

namespace kiln::sheets {

SourceSpec SpecOf(SourceSpec::Kind kind, const std::vector<std::string>& files, std::string_view name);

// Returns the sources that the job's paths hold or stand for, in order. `packed` holds the files of sheets
// that were packed earlier.
std::vector<SourceSpec> FindSources(const v1::SheetsJob& job, const std::set<std::string>& packed,
                                    const InputTree& inputs, Problems& problems);

// Returns whether a picture is a whole animation, and so neither a strip nor one of a series.
bool IsAnimatedSource(const std::string& file, const InputTree& inputs);

// Returns whether a file with Aseprite's extension is another program's, or was sent by name alone.
bool IsOtherAseFile(const std::string& file, const InputTree& inputs);

// Returns the options files in the folders that the job names.
std::vector<std::string> FindOptionsFiles(const v1::SheetsJob& job, const std::set<std::string>& packed,
                                          const InputTree& inputs);

absl::Status PlanSheets(const v1::SheetsJob& job, const InputTree& inputs, Context& context, v1::Plan& plan);

using SheetSink = std::function<absl::Status(const std::string& name, const Sheet& sheet)>;

// Makes the task's sheets one at a time, and passes each to `sink`. After an error, it only looks for others.
absl::Status PackSheets(const v1::SheetsTask& task, const InputTree& inputs, Context& context,
                        const SheetSink& sink);

std::vector<Validator> Validators();

}  // namespace kiln::sheets
