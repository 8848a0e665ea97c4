// Reads a case as Kiln's jobs would, and checks what the readers promise whatever they are given.
#pragma once

#include <string>
#include <vector>

#include "tests/fuzz/samples.h"

namespace kiln::fuzz {

struct Target {
  std::string name;
  // Of the samples that it changes.
  std::vector<std::string> globs;
  // Throws std::logic_error if a promise is broken.
  void (*read)(const Case& change, Problems& problems);

  bool Takes(const std::string& path) const;
};

const std::vector<Target>& Targets();

// With the target that takes it, if one does.
Problems Read(const Case& change);

}  // namespace kiln::fuzz
