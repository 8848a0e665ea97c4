// What a client knows of a job's files before the job runs.
#pragma once

#include <string>
#include <utility>

namespace kiln {

// Sends part of a job's output somewhere other than the folder that -o names.
struct OutputRedirect {
  // A folder of the output tree, or "" for all of it.
  std::string from;
  // A folder on this machine.
  std::string to;
};

// Returns a redirect to the folder that holds `file`.
inline OutputRedirect RedirectBeside(std::string from, const std::string& file) {
  const size_t slash = file.rfind('/');
  return {std::move(from), slash == std::string::npos ? "." : file.substr(0, slash == 0 ? 1 : slash)};
}

// Something that a job will write.
struct ExpectedOutput {
  enum Kind {
    kFile,
    // Numbered files, whose path holds a %d.
    kSequence,
    // A folder for the job alone, which may hold none of its inputs.
    kFolder,
  };

  // The path within the output tree.
  std::string path;
  Kind kind = kFile;
  // If not empty, a file there may be replaced only if this text is in its header. Editors drop such marks.
  std::string mark;
};

}  // namespace kiln
