// Converts between a job's spec and the CommandLine that a form edits. Both use the paths of the job's tree.
#pragma once

#include <memory>

#include "jobs/kit/command.h"

namespace kiln {

// Returns the spec that a command line means, which has yet to be validated. The arguments that are options
// of `common`, which every kind takes, are stored there.
absl::StatusOr<std::unique_ptr<Message>> ParseCommandLine(const JobKind& kind, const v1::CommandLine& line,
                                                          const NameFilter& is_folder, Message& common);

// Returns a command line that ParseCommandLine turns into the same job.
v1::CommandLine CommandLineOf(const JobKind& kind, const Message& spec, const Message& common);

}  // namespace kiln
