// What `kiln init` writes. Each kind's CMakeLists.txt names its own, with kiln_example.
#pragma once

#include <string_view>
#include <vector>

namespace kiln {

struct Example {
  struct File {
    std::string_view path;
    std::string_view bytes;
  };

  std::string_view kind;
  // What to run first, from its folder.
  std::string_view command;
  std::vector<File> files;
};

std::vector<Example> AllExamples();

}  // namespace kiln
