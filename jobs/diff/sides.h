// What the command and the runner both need to know about the two sides of a comparison.
#pragma once

#include <optional>
#include <string>

#include "base/numbered_name.h"
#include "base/tree_path.h"

namespace kiln::diff {

// The folder of the job's output that holds the files for --update.
inline constexpr const char* kUpdateFolder = "update";

inline std::optional<NumberedName> SequenceOf(const std::string& path) {
  return NumberedName::Parse(std::string(FileNameOf(path)));
}

}  // namespace kiln::diff
