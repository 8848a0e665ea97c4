// read-models PASSES FILE... prints the seconds that reading those models from memory takes, for
// models_bench.py. It decodes no picture, as Assimp does not, and reads no material library.
#include <fmt/core.h>

#include <chrono>
#include <cstdlib>
#include <map>

#include "formats/model/reader.h"

int main(int argc, char** argv) {
  std::map<std::string, std::string> files;
  for (int i = 2; i < argc; ++i) files[argv[i]] = kiln::ReadFile(argv[i]).value_or("");
  const kiln::InputTree no_files({});
  const kiln::ModelParts parts{.clips = {"*"}, .pictures = false, .skip_missing = true};
  kiln::PictureCache pictures;
  const auto start = std::chrono::steady_clock::now();
  for (int64_t passes = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 0; passes > 0; --passes) {
    for (const auto& [path, bytes] : files) {
      kiln::Problems problems;
      if (kiln::ReadModel({no_files, path, bytes, parts}, pictures, problems)) continue;
      fmt::print(stderr, "{}: {}\n", path, problems.list().back().message);
      return 1;
    }
  }
  fmt::print("{}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
