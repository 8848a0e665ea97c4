// A batch.json holds named jobs of any kind, as command lines that wait for each other. See docs/batches.md.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "formats/document/json.h"
#include "jobs/kit/command.h"

namespace kiln {

// Stands for the name, less its extension, of the input that a job with "each" is running on.
inline constexpr std::string_view kEachMark = "{each}";

struct BatchJob {
  struct Input {
    // A path, a glob or a key, as it was written.
    std::string text;
    Place place;
  };

  std::string name;
  std::string kind;
  Place place;
  std::vector<Input> inputs;
  // Whether the inputs are files. Otherwise they are keys, in which a * is the job's own to match.
  bool takes_paths = true;
  bool needs_out = false;
  // Whether the job runs once for each input.
  bool each = false;
  std::string out;
  // The job's options, as the arguments of a command line.
  std::vector<std::string> arguments;
  // The files and folders that its options name, to read and to write.
  std::vector<Input> option_inputs;
  std::vector<std::string> option_outputs;
  // The indices of the jobs that it waits for.
  std::set<int> after;
};

// Returns the value that follows `flag`, with forward slashes, or "" if the flag is absent.
std::string FlagValue(const std::vector<std::string>& arguments, std::string_view flag);

// Returns the files and folders that a job reads, as globs from the batch's folder. Absolute paths are left
// out, since they mean something only on the machine that runs the batch.
std::vector<BatchJob::Input> PathsReadBy(const BatchJob& job);

// Returns the path with a star for {each}, and for a sequence's number.
std::string AsGlob(std::string path);

// Returns the jobs in the file's order, with other jobs' folders filled in. Do not run them after an error.
std::vector<BatchJob> ReadBatch(const JsonNode& root, const std::vector<JobKind>& kinds);

}  // namespace kiln
