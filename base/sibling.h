#pragma once

#include <filesystem>
#include <string>

namespace kiln {

// Returns the path of another of Kiln's programs, which all lie in one folder.
inline std::filesystem::path SiblingProgram(const std::string& name) {
  std::error_code error;
  return std::filesystem::read_symlink("/proc/self/exe", error).parent_path() / name;
}

}  // namespace kiln
